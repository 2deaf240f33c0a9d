import csv
import json
import os
import pickle
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_smerti import Edit
from spacy_smerti.cli import main
from spacy_smerti.core.edits import splice
from spacy_smerti.files import Row
from spacy_smerti.jobs import batches, loading
from spacy_smerti.jobs.driver import Driver
from spacy_smerti.jobs.labels import DEFAULT_ATTRIBUTES
from spacy_smerti.jobs.task import Task
from spacy_smerti.jobs.task_kinds import REWRITING

TEXT = "The food was great."
COLUMNS = ["rewritten", "edits", "status", "smerti_score", "rewritten_to", "smerti_target", "smerti_suggestion"]


@pytest.fixture
def command():
    return "rewrite"


@pytest.fixture(scope="module")
def base():
    return spacy.load("en_core_web_sm")


@pytest.fixture(autouse=True)
def loaded(base, monkeypatch):
    """The default pipeline is loaded once for all tests. The command adds the real rewriter to it."""
    load = loading.load_pipeline
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu: load(name, gpu) if name or gpu else base)


@pytest.fixture
def rewrite_rows(smerti):
    def run(rows, *arguments):
        srsly.write_jsonl("in.jsonl", rows)
        result = smerti("--input", "in.jsonl", *arguments)
        assert result.code == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run


def test_one_text_prints_what_the_pipeline_gives(smerti, base):
    result = smerti(TEXT, "--to", "Negative")
    expected = base(TEXT, component_cfg={"attribute_rewriter": {"target": "negative"}})._.rewritten
    assert result[:2] == (0, expected + "\n") and expected != TEXT
    row = json.loads(smerti(TEXT, "--to", "negative", "--json", "--prefix", "new_").out)
    assert list(row) == ["text", *(f"new_{name}" for name in COLUMNS)]
    assert splice(TEXT, [Edit(**edit) for edit in row["new_edits"]]) == row["new_rewritten"] == expected


def test_a_rows_own_target_is_used_and_an_unknown_one_costs_only_its_row(smerti):
    targets = [" NEGATIVE", "positive", "", "angry"]
    Path("in.csv").write_text("Text;Target\n" + "".join(f"{TEXT};{target}\n" for target in targets))
    assert smerti("--input", "in.csv", "--output", "out.csv").code == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert list(rows[0]) == ["Text", "Target", *COLUMNS[:3], "error", "raw_row", *COLUMNS[3:]]
    assert [row["status"] for row in rows] == ["ok", "already_target", "no_target", "error"]
    assert [row["rewritten"] == TEXT for row in rows] == [False, True, True, True]
    assert rows[3]["error"].startswith("line 5:") and "negative, positive" in rows[3]["error"]


def test_flags_win_over_a_row_and_each_gives_a_result(rewrite_rows):
    rows = rewrite_rows([{"text": TEXT, "target": "angry"}], "--to=negative", "--to=POSITIVE", "--to=Negative")
    found = [(row["source_row"], row["rewritten_to"], row["status"]) for row in rows]
    assert found == [(1, "negative", "ok"), (1, "positive", "already_target")]


def test_a_flag_or_a_row_may_name_several_attributes(smerti, rewrite_rows):
    rows = rewrite_rows([{"text": TEXT}], "--preset=fast", "--to=Negative+Present", "--to=negative", "--to=future")
    assert [row["rewritten_to"] for row in rows] == ["negative+present", "negative", "future"]
    both, negative, future = (row["rewritten"] for row in rows)
    assert both == negative.replace("was", "is") and "great" not in both and future == "The food will be great."
    assert smerti(TEXT, "--preset=fast", "--to=negative+present").out == f"{both}\n"
    targets = [["negative", "present"], '["negative", "present"]', "['Negative', 'present']", "present + negative"]
    targets += [[None, "future"], [], ["past", "future"], [["past"]]]
    rows = rewrite_rows([{"text": TEXT, "target": target} for target in targets], "--preset=fast")
    assert [row["rewritten"] for row in rows] == [both] * 4 + [future] + [TEXT] * 3
    assert rows[5]["status"] == "no_target" and "one attribute" in rows[6]["error"] and "list" in rows[7]["error"]


def test_a_protected_word_stays(rewrite_rows):
    free, bound = (
        rewrite_rows([{"text": TEXT}], "--to=negative", "--preset=fast", *flag)[0]
        for flag in ([], ["--protect-word=great"])
    )
    assert "great" in bound["rewritten"] and bound["rewritten"] != free["rewritten"]


def test_the_review_page_is_about_targets(rewrite_rows):
    rewrite_rows([{"text": f"{TEXT} <script>x</script>"}], "--to", "negative", "--preset=fast", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "Review of rewrites" in page and "<label>Target " in page and 'data-entity="negative"' in page
    assert "<script>x" not in page


def test_the_targets_that_are_checked_before_loading_are_the_default_rewriters(base):
    assert loading.rewriter_attributes(base) == DEFAULT_ATTRIBUTES


def test_a_stopped_job_goes_on_only_toward_the_same_target(smerti, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ORDERS", 1)
    Path("in.txt").write_text(f"{TEXT}\nStop here.\n")
    job, run = ("--input", "in.txt", "--output", "out.csv", "--preset=fast"), Driver._run

    def stop(engine, requests):
        if requests[0].text != TEXT:
            raise KeyboardInterrupt
        return run(engine, requests)

    with monkeypatch.context() as patch:
        patch.setattr(Driver, "_run", stop)
        assert smerti(*job, "--to=negative").code == 130
    refused = smerti(*job, "--to=positive", "--resume")
    assert refused.code == 1 and "targets" in refused.err
    assert smerti(*job, "--to=negative", "--resume").code == 0
    assert Path("out.csv").read_text() == smerti(*job, "--output=-", "--output-format=csv", "--to=negative").out


def test_a_workers_copy_of_the_task_knows_the_labels():
    task = pickle.loads(pickle.dumps(Task(REWRITING).with_labels()))
    [request] = task.orders(Row(1, {"target": "Negative"}, TEXT))
    assert task.load(needs_goal=False, keep_docs=False)([request])[0][0].status == "ok"


def test_each_command_runs_only_its_own_components_with_their_own_goal(smerti, monkeypatch, tiny_config, capsys):
    both = spacy.blank("en")
    both.add_pipe("smerti", config=tiny_config)
    both.add_pipe("attribute_rewriter", name="mine", config={"target": "positive"})
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: both)
    result = smerti(TEXT, "--pipeline", "both")
    assert "already_target" in result.err and "no replacement entity" not in result.err
    monkeypatch.setattr(type(both.get_pipe("mine")), "pipe", lambda *_, **__: pytest.fail("The rewriter ran."))
    assert main(["replace", TEXT, "--entity=soup", "--mask-rate=0", "--instead-of=food", "--preset=fast"]) == 0
    assert capsys.readouterr().out == "The soup was great.\n"
    both.add_pipe("attribute_rewriter")
    assert "Disable all but one of: mine, attribute_rewriter" in smerti(TEXT, "--to=negative").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], 'smerti rewrite "TEXT" --to VALUE'),
        ([TEXT], "There is no target"),
        (["--input", "in.txt", "--output", "out.csv"], "There is no target"),
        ([TEXT, "--to", " "], "--to is empty"),
        ([TEXT, "--to", "angry"], "negative, positive"),
        ([TEXT, "--to", "negative+positive"], "values of one attribute"),
        (["--input", "in.txt", "--output", "out.csv", "--to", "angry", "--workers", "2"], "negative, positive"),
        ([TEXT, "--to", "negative", "--resume"], "--resume is for files"),
        ([TEXT, "--to", "negative", "--gpu-id", "99"], "GPU 99 can't be used"),
        (["--input", "in.txt", "--to", "negative", "--pipeline", "nowhere"], "'nowhere' can't be loaded"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(smerti, arguments, cause):
    Path("in.txt").write_text(TEXT)
    result = smerti(*arguments)
    assert result[:2] == (1, "") and cause in result.err
    assert os.listdir() == ["in.txt"]


@pytest.mark.parametrize(("flags", "name"), [([], "Julie"), (["--keep-names"], "John")])
def test_a_gender_needs_no_list_of_names(smerti, flags, name):
    run = smerti("John lost his keys.", "--to", "feminine", "--preset", "fast", *flags)
    assert (run.code, run.out.strip()) == (0, f"{name} lost her keys.")
