import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
import srsly

from spacy_smerti.core.edits import splice
from spacy_smerti.evaluation import comparison
from spacy_smerti.evaluation.comparison import Comparison
from spacy_smerti.evaluation.systems import find_edits
from spacy_smerti.jobs import task

CASES = [
    {"text": "The pizza was <b>great</b>.", "entity": "soup", "mask_rate": 0.2, "pos": "noun", "domain": "<i>food"},
    {"text": "I hated the slow train.", "entity": "car", "mask_rate": 0.4, "pos": "noun", "domain": "travel"},
    {"text": "We walked to the old station.", "entity": "run", "mask_rate": 0.6, "pos": "verb", "domain": "travel"},
]
GOOD = [{"replaced": text} for text in ("The soup was <b>great</b>.", "I hated the slow car.", "We run to the gym.")]
PARTIAL = [{"replaced": "The soup was awful."}, {"replaced": "I hated a car."}, {"status": "unsupported"}]


@pytest.fixture
def evaluate(smerti, judge_flags):
    for name, rows in (("cases", CASES), ("good", GOOD), ("partial", PARTIAL)):
        srsly.write_jsonl(f"{name}.jsonl", rows)

    def run(*systems, options=(), status=0):
        flags = [part for system in systems for part in ("--system", system)]
        return smerti("evaluate", "--cases=cases.jsonl", "--output=out", *flags, *judge_flags, *options, status=status)

    return run


def test_results_and_report(evaluate):
    written = evaluate("good.jsonl", "theirs=partial.jsonl")
    results = srsly.read_json("out/results.json")
    assert results["statuses"] == {"good": {"ok": 3}, "theirs": {"ok": 2, "unsupported": 1}}
    everything, shared = (each["overall"] for each in results["comparisons"])
    assert (everything["cases"], list(everything["systems"]), shared["cases"]) == (3, ["good"], 2)
    assert [own["spa"]["mean"] for own in shared["systems"].values()] == [1, 0.5]
    assert "2 shared cases" in written.out and "theirs: scoring: 100%" in written.err
    lines = [row["scores"] for name in ("good", "theirs") for row in srsly.read_jsonl(f"out/outputs/{name}.jsonl")]
    assert lines[-1] is None and sum(line["slor"] for line in lines[:-1]) / 5 == pytest.approx(0.5)

    page = Path("out/report.html").read_text(encoding="utf-8")
    assert all(f"STES by {by}" in page for by in ("part of speech", "data set", "mask rate")) and "<svg" in page
    spa_cells = re.findall(r"</span>(?:good|theirs)</th>(?:<td>.*?</td>){2}<td>(.*?)<small>", page.split('id="c2"')[1])
    assert spa_cells[:2] == ["<b>1.000</b>", "0.500"]
    assert '<mark class="entity" title="entity"><del>pizza</del><ins>soup</ins></mark>' in page
    assert "<b>great" not in page and "<i>food" not in page and not re.search(r"<script|src=|href=\"[^#]", page)


def test_a_fixed_scale_does_not_depend_on_the_other_systems(evaluate):
    def slor(*systems, options=()):
        evaluate(*systems, options=options)
        return srsly.read_json("out/results.json")["comparisons"][0]["overall"]["systems"]["good"]["slor"]

    fixed = ["--slor-scale", -3, 4]
    assert slor("good.jsonl", options=fixed) == slor("good.jsonl", "partial.jsonl", options=fixed)
    assert slor("good.jsonl") != slor("good.jsonl", "partial.jsonl")


def test_finished_systems_are_not_redone(evaluate, monkeypatch):
    score = Comparison._score

    def stop_at_the_second(self, name, outputs):
        if name == "partial":
            raise KeyboardInterrupt
        return score(self, name, outputs)

    def work(**options):
        return sorted(
            set(re.findall(r"\w+: (?:writing|scoring)", evaluate("good.jsonl", "partial.jsonl", **options).err))
        )

    with monkeypatch.context() as patch:
        patch.setattr(Comparison, "_score", stop_at_the_second)
        assert "Run it again" in evaluate("good.jsonl", "partial.jsonl", status=130).err
    assert work() == ["partial: scoring"]
    report = Path("out/report.html").read_bytes()
    assert work() == [] and Path("out/report.html").read_bytes() == report
    srsly.write_jsonl("partial.jsonl", GOOD)
    assert work() == ["partial: scoring", "partial: writing"]
    Path("out/finished/good/scores.json").write_text("{")
    assert work() == ["good: scoring"]
    assert work(options=["--tone-judge", "none"]) == ["good: scoring", "partial: scoring"]


def test_another_version_does_the_work_again(evaluate, tiny_pipeline, monkeypatch):
    evaluate(f"ours={tiny_pipeline}:paper")
    for module in (comparison, task):
        monkeypatch.setattr(module, "version", lambda package: "99.0")
    said = evaluate(f"ours={tiny_pipeline}:paper").err
    assert "ours: writing" in said and "ours: scoring" in said


def test_a_pipeline_runs_its_samples_at_every_rate(evaluate, tiny_pipeline):
    evaluate(f"ours={tiny_pipeline}:paper")
    results = srsly.read_json("out/results.json")
    masks = [[output["masked"].count("[mask]") for output in s["outputs"]["ours"]] for s in results["samples"]]
    assert (
        results["statuses"] == {"ours": {"ok": 3}} and [len(row) for row in masks] == [4] * 3 and any(map(any, masks))
    )
    assert "[mask]" in Path("out/report.html").read_text(encoding="utf-8")


def test_no_model_judges_its_own_text(evaluate, tiny_pipeline, tiny_model):
    assert "its own text" in evaluate(tiny_pipeline, options=["--content-judge", tiny_model], status=1).err
    # In a new process, where no pipeline has registered the factories yet.
    flags = ["--cases=cases.jsonl", "--output=out", "--system=fast", "--content-judge=all-MiniLM-L6-v2"]
    run = subprocess.run([sys.executable, "-m", "spacy_smerti.cli", "evaluate", *flags], capture_output=True, text=True)
    assert "its own text" in run.stderr


@pytest.mark.parametrize(
    ("file", "rows", "arguments", "message"),
    [
        ("good", GOOD[:2], [], "has 2 outputs for 3 cases"),
        ("good", [row | {"text": "Another."} for row in GOOD], [], "line 1: its text is not that of its case"),
        ("good", [*GOOD[:2], {"output": "x"}], [], "line 3: the row has no text"),
        ("good", [{"status": "unsupported"}] * 3, [], "No system could take"),
        ("cases", [CASES[0], {"text": "No entity."}], [], 'line 2: the case has no "entity"'),
        ("cases", [CASES[0] | {"mask_rate": 4}], [], "line 1: mask_rate is 4"),
        ("cases", [], [], "must have from 1"),
        ("good", GOOD, ["--system", "quick"], "There is no system 'quick'"),
        ("good", GOOD, ["--system", "Good=fast"], "Two systems"),
        ("good", GOOD, ["--system", "../up=fast"], "can't name a system"),
        ("good", GOOD, ["--systems-in", "."], "no NAME/model-best"),
        ("good", GOOD, ["--slor-scale", 1, 0], "deviation above 0"),
        ("good", GOOD, ["--output", "good.jsonl"], "Can't make the folder"),
    ],
)
def test_bad_input(evaluate, file, rows, arguments, message):
    srsly.write_jsonl(f"{file}.jsonl", rows)
    assert message in evaluate("good.jsonl", options=arguments, status=1).err


def test_an_input_is_never_overwritten(evaluate):
    evaluate("good.jsonl")
    assert "would be overwritten" in evaluate("out/outputs/good.jsonl", status=1).err


def test_inferred_edits_give_the_outputs_words():
    edits = find_edits("The hot pizza , with crust", "the cold soup, with", "soup")
    assert [(edit.text, edit.kind) for edit in edits] == [("cold", "fill"), ("soup", "entity"), ("", "fill")]
    generator = random.Random(0)
    for _ in range(300):
        text, output = (" ".join(generator.choices("abc.é", k=generator.randrange(6))) for _ in range(2))
        assert splice(text, find_edits(text, output, "a")).split() == output.split()
