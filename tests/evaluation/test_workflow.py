"""`spacy project run evaluate`, with a tiny pipeline for the presets and tiny judges."""

import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from weasel.cli import run as weasel

from spacy_smerti.evaluation import systems
from spacy_smerti.evaluation.comparison import Comparison
from spacy_smerti.training.__main__ import main as training

ROOT = Path(__file__).parents[2]
BASELINES = ["w2v_stem", "nwn_stem", "gwn_stem"]


def test_the_workflow_compares_presets_trained_models_and_baselines(
    smerti, judge_flags, tiny_pipeline, tmp_path, monkeypatch
):
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets/sample.jsonl", tmp_path / "assets")
    shutil.copytree(tiny_pipeline, "training/main/mine/model-best")
    logs = []

    def run_here(command, capture):
        if command[2] == "spacy_smerti.training":
            assert training(command[3:]) == 0
        else:
            logs.append(smerti(*command[3:], *(judge_flags if command[3] == "evaluate" else [])).err)

    monkeypatch.setattr(weasel, "run_command", run_here)
    monkeypatch.setattr(systems, "DEFAULT_PIPELINE", str(tiny_pipeline))
    weasel.project_run(tmp_path, "evaluate", overrides={"vars.lines": 2})
    statuses = srsly.read_json("training/main/evaluation/results.json")["statuses"]
    assert list(statuses) == ["default", "fast", "paper", "mine", *BASELINES]
    assert all(counts["ok"] and "error" not in counts for counts in statuses.values())
    assert "unsupported" not in statuses["mine"] and statuses["nwn_stem"]["unsupported"]

    logs.clear()
    weasel.project_run(tmp_path, "evaluate", overrides={"vars.lines": 2})
    assert len(logs) == 1 and "writing" not in logs[0] and "scoring" not in logs[0]

    Path("corpus/main/entities.csv").write_text("entity\nsoup\n")
    for command in ("entities", "cases"):
        weasel.project_run(tmp_path, command)
    assert {case["entity"] for case in srsly.read_jsonl("corpus/main/cases.jsonl")} == {"soup"}


@pytest.mark.parametrize(
    ("command", "saved"),
    [
        ("compare", ["masked_lm", "rnn_small", "transformer_small"]),
        ("evaluate_rewriter", ["rewriters/mask_and_fill", "rewriters/gru_small"]),
    ],
)
def test_the_default_judges_accept_the_default_systems(smerti, tmp_path, monkeypatch, command, saved):
    """With every name as it is shipped. The run ends where the first model would load."""
    shutil.copy(ROOT / "project.yml", tmp_path)
    for name in saved:
        Path("training/main", name, "model-best").mkdir(parents=True)
        shutil.copy(ROOT / f"configs/{Path(name).name}.cfg", f"training/main/{name}/model-best/config.cfg")
    for name in BASELINES:
        nlp = spacy.blank("en")
        nlp.add_pipe(name)
        Path("training/main/baselines", name, "sample").mkdir(parents=True)
        nlp.config.to_disk(f"training/main/baselines/{name}/sample/config.cfg")
    Path("corpus/main/rewriter").mkdir(parents=True)
    srsly.write_jsonl("corpus/main/cases.jsonl", [{"text": "The pizza was hot.", "entity": "soup"}])
    labelled = [{"text": "It was good.", "label": "positive"}, {"text": "It was bad.", "label": "negative"}]
    srsly.write_jsonl("corpus/main/rewriter/train.jsonl", labelled)
    srsly.write_jsonl("corpus/main/rewriter/test.jsonl", [labelled[0] | {"target": "negative"}])
    accepted = []

    def stop(comparison, name, requests):
        accepted.extend(comparison.systems)
        raise KeyboardInterrupt

    monkeypatch.setattr(Comparison, "_write", stop)
    monkeypatch.setattr(weasel, "run_command", lambda command, capture: smerti(*command[3:], status=130))
    monkeypatch.setattr(weasel, "update_lockfile", lambda *_: None)
    weasel.project_run(tmp_path, command)
    assert {"default", *(Path(name).name for name in saved), *BASELINES * (command == "compare")} <= set(accepted)


def test_each_data_set_has_its_own_saved_baselines(smerti, judge_flags):
    Path("pets.txt").write_text("The dog chased a lion.\n")
    Path("farm.txt").write_text("The dog chased a horse.\nI met Obama.\n")
    smerti("baselines", "pets.txt", "farm.txt", "--output", "fitted", "--stand-in", "obama=president")
    text = "The wolf saw a cat."
    cases = [{"text": text, "entity": "dog", "domain": domain} for domain in ("pets", "farm", "news")]
    srsly.write_jsonl("cases.jsonl", cases)
    smerti("evaluate", "--cases=cases.jsonl", "--output=out", "--system=fitted/nwn_stem", *judge_flags)
    assert [(row["replaced"], row["status"]) for row in srsly.read_jsonl("out/outputs/nwn_stem.jsonl")] == [
        ("The dog saw a lion.", "ok"),
        ("The dog saw a dog.", "ok"),
        (text, "unsupported"),
    ]
    assert smerti("replace", text, "--entity=dog", "--pipeline=fitted/gwn_stem/pets").out == "The dog saw a lion.\n"
    nlp = spacy.load("fitted/nwn_stem/farm", config={"components.nwn_stem.entity": "Obama"})
    assert nlp("The president spoke.")._.replaced == "The Obama spoke."

    Path("fitted/w2v_stem/notes.txt").write_text("Mine.")
    assert "would be replaced" in smerti("baselines", "pets.txt", "--output", "fitted", status=1).err


def test_the_workflow_compares_trained_rewriters_with_the_default_on_two_data_sets(
    smerti, judge_names, tmp_path, monkeypatch
):
    shutil.copy(ROOT / "project.yml", tmp_path)
    words = {"positive": "great", "negative": "awful", "neutral": "there"}
    for corpus, noun in [("meals.jsonl", "soup"), ("movies.jsonl", "plot")]:
        rows = [{"text": f"The {noun} {n} was {words[label]}.", "label": label} for n in range(40) for label in words]
        srsly.write_jsonl(corpus, rows)
    for folder, labels in [
        ("shop/rewriters/ctrl", ("positive", "negative")),
        ("tense/rewriters/ctrl", ("past", "now")),
    ]:
        nlp = spacy.blank("en")
        widths = dict.fromkeys(("word_width", "content_width", "label_width", "filters"), 4)
        pipe = nlp.add_pipe(
            "attribute_rewriter", config={"model": {"@architectures": "spacy-smerti.CtrlGen.v1", **widths}}
        )
        pipe.model.start_training([("We loved it.", label) for label in labels])
        Path("training", folder).mkdir(parents=True)
        nlp.to_disk(f"training/{folder}/model-best")

    def run_here(command, capture):
        if command[2] == "spacy_smerti.training":
            assert training(command[3:]) == 0
        else:
            smerti(*command[3:], "--fluency-judge", judge_names["fluency"])

    monkeypatch.setattr(weasel, "run_command", run_here)
    monkeypatch.setattr(systems, "DEFAULT_PIPELINE", "training/shop/rewriters/ctrl/model-best")
    variables = {"restaurants": "meals.jsonl", "films": "movies.jsonl", "rewriter_lines": 2}
    weasel.project_run(tmp_path, "compare_rewriters", overrides={f"vars.{k}": v for k, v in variables.items()})

    results = srsly.read_json("training/rewriter-comparison/results.json")
    assert list(results["statuses"]) == [
        "default",
        "shop-ctrl",
        "shop-ctrl-decoder",
        "tense-ctrl",
        "tense-ctrl-decoder",
    ]
    assert results["statuses"]["tense-ctrl-decoder"] == {"unsupported": 8}
    (comparison,) = results["comparisons"]
    assert {table["value"]: table["cases"] for table in comparison["by"]["domain"]} == {"restaurants": 4, "films": 4}
    assert len({(sample["domain"], sample["target"]) for sample in results["samples"][:4]}) == 4
    page = Path("training/rewriter-comparison/report.html").read_text(encoding="utf-8")
    assert "<caption>films" in page and "From negative to positive, in restaurants" in page

    # The untrained decoder knows none of these words, and its output is scored all the same.
    rows = list(srsly.read_jsonl("training/rewriter-comparison/outputs/shop-ctrl-decoder.jsonl"))
    assert all("was" not in row["rewritten"] + row["round_trip"] for row in rows)
    assert comparison["overall"]["systems"]["shop-ctrl-decoder"]["changed"]["mean"] == 100

    assert training(["prepare", "meals.jsonl", "--attribute", "--output=split"]) == 0
    seen = [*srsly.read_jsonl("split/train.jsonl"), *srsly.read_jsonl("corpus/rewriter-comparison/judge.jsonl")]
    assert not {row["text"] for row in seen} & {row["text"] for row in rows}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["films=few.jsonl", "--lines=0"], "needs lines"),
        (["few.jsonl", "--lines=1"], "films=reviews.csv"),
        (["films=few.jsonl", "--lines=1"], "has no positive text"),
        (["films=absent.csv", "--lines=1"], "no file absent.csv"),
    ],
)
def test_cases_that_cannot_be_drawn(smerti, capsys, arguments, message):
    srsly.write_jsonl("few.jsonl", [{"text": "It rained.", "label": "past"}])
    assert training(["cases", *arguments, "--output=out"]) == 1
    assert message in capsys.readouterr().err and not Path("out").exists()
