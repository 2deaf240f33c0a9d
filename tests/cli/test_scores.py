"""Scores and `--writer` on the command line, with an engine and a judge that need no model."""

import csv
import io
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
import srsly

from spacy_smerti import Candidate, Edit
from spacy_smerti.cli import main
from spacy_smerti.jobs import batches, loading, task
from spacy_smerti.jobs.driver import Driver
from spacy_smerti.pipeline.plans import Plan

JOB = ("--pipeline", "toy", "--entity", "tea")


class FirstWord:
    """Puts the goal in place of a text's first word, and reads the score from its last."""

    needs = ()

    def propose(self, requests, models):
        return [[Candidate([Edit(0, each.text.string.index(" "), each.goal, "entity")])] for each in requests]

    def score(self, requests, candidates, models):
        return [[float(each.text.string.split()[-1])] for each in requests]


spacy.registry.misc.register("tests.FirstWord.v1", func=lambda: FirstWord())
TOY = {"engine": {"@misc": "tests.FirstWord.v1"}, "judge": {"@misc": "tests.FirstWord.v1"}}


@pytest.fixture
def command():
    return "replace"


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("smerti", config=TOY)
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: nlp)
    return nlp


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_score_is_rounded_and_counted(smerti):
    Path("in.csv").write_text("text,score\nsoup 0.87654,5\nsoup 0.2,4\nsoup 0.4999,3\nbad,row,here\n")
    result = smerti("--input", "in.csv", *JOB, "--n-variants", "2", "--min-score", "0")
    rows = table(result.out)
    assert list(rows[0])[-4:] == ["error", "raw_row", "smerti_score", "smerti_suggestion"]
    assert [row["smerti_score"] for row in rows] == ["0.877", "0.2", "0.5", ""]
    assert [row["score"] for row in rows] == ["5", "4", "3", ""]
    assert "under 0.5: 1 of 3" in result.err and "--min-score" in result.err
    bad = json.loads(smerti("--input", "in.csv", *JOB, "--json").out.splitlines()[-1])
    assert list(bad.items())[-2:] == [("smerti_score", None), ("smerti_suggestion", None)]


def test_min_score_leaves_a_text_unchanged_with_its_score(smerti):
    Path("in.csv").write_text("text\nsoup 0.9\nsoup 0.6\n")
    rows = table(smerti("--input", "in.csv", *JOB, "--min-score", "0.7").out)
    found = [(row["replaced"], row["status"], row["smerti_score"]) for row in rows]
    assert found == [("tea 0.9", "ok", "0.9"), ("soup 0.6", "no_fit", "0.6")]


def test_by_default_a_doubtful_result_is_only_suggested(smerti):
    Path("in.csv").write_text("text\nsoup 0.5\nsoup 0.4\n")
    result = smerti("--input", "in.csv", *JOB)
    found = [(row["replaced"], row["status"], row["smerti_suggestion"]) for row in table(result.out)]
    assert found == [("tea 0.5", "ok", ""), ("soup 0.4", "no_fit", "tea 0.4")]
    assert "(no_fit): 1." in result.err and "--min-score 0 " in result.err and "under 0.5" not in result.err
    alone = smerti("soup 0.25", *JOB)
    assert alone.out == "soup 0.25\n" and "scored 0.25" in alone.err and alone.err.endswith("  tea 0.25\n")


def test_one_text_with_a_low_score_gets_a_warning(smerti):
    low = smerti("soup 0.25", *JOB, "--min-score=0")
    assert low.out == "tea 0.25\n"
    assert "scored 0.25" in low.err and "--min-score" in low.err
    assert "scored" not in smerti("soup 0.5", *JOB).err


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_inputs_own_score_column_is_kept(smerti, format):
    srsly.write_jsonl("in.jsonl", [{"text": "soup 0.6"}, {"text": "soup 0.7", "smerti_score": "mine"}])
    result = smerti("--input", "in.jsonl", *JOB, "--output-format", format)
    rows = table(result.out) if format == "csv" else list(map(json.loads, result.out.splitlines()))
    assert [float(row["smerti_score_2"]) for row in rows] == [0.6, 0.7]
    assert rows[1]["smerti_score"] == "mine"
    assert "Ours is smerti_score_2" in result.err


def test_a_score_column_far_into_a_pipe_is_not_overwritten(smerti, monkeypatch):
    lines = '{"text": "soup 0.6"}\n' * 70 + '{"text": "soup 0.7", "smerti_score": "mine"}\n'

    def run(format):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
        return smerti("--input", "-", *JOB, "--output-format", format)

    last = json.loads(run("jsonl").out.splitlines()[-1])
    assert (last["smerti_score"], last["smerti_score_2"]) == ("mine", 0.7)
    assert "which the rows before it lacked" in run("csv").err


@pytest.fixture
def stopped(smerti, monkeypatch):
    """The arguments of a job that was stopped after the first of its two rows."""
    monkeypatch.setattr(batches, "BATCH_ORDERS", 1)
    Path("in.txt").write_text("soup 0.1\nrice 0.2\n")
    job, run = ("--input", "in.txt", "--output", "out.csv", *JOB), Driver._run

    def stop(driver, orders):
        if "rice" in orders[0].text:
            raise KeyboardInterrupt
        return run(driver, orders)

    with monkeypatch.context() as patch:
        patch.setattr(Driver, "_run", stop)
        assert smerti(*job).code == 130
    return (*job, "--resume")


def test_a_resumed_job_must_match_and_counts_the_earlier_scores(smerti, stopped):
    assert "differs in: min_score, writer" in smerti(*stopped, "--writer", "other", "--min-score", "0.3").err
    assert "(no_fit): 2." in smerti(*stopped).err


def test_another_version_does_not_resume_a_job(smerti, stopped, monkeypatch):
    monkeypatch.setattr(task, "version", lambda package: "99.0")
    refused = smerti(*stopped)
    assert refused.code == 1 and "Another version of spacy-smerti began this job" in refused.err


def test_a_job_begun_before_there_were_scores_is_refused_and_kept(smerti, stopped):
    path = Path("out.csv.partial/state.json")
    state = srsly.read_json(path) | {"format": 1}
    del state["scores"]
    srsly.write_json(path, state)
    assert "Another version of spacy-smerti began this job" in smerti(*stopped).err
    assert srsly.read_json(path) == state


def test_a_rewrite_has_a_score_and_a_min_score(toy, capsys, tmp_path):
    toy.add_pipe("attribute_rewriter", config=TOY)
    (tmp_path / "in.csv").write_text("text\ngood 0.3\n")
    assert main(["rewrite", "--input", str(tmp_path / "in.csv"), "--to", "negative", "--min-score", "0"]) == 0
    out, err = capsys.readouterr()
    assert table(out)[0]["smerti_score"] == "0.3"
    assert "under 0.5: 1 of 1" in err and "--min-score" in err
    assert main(["rewrite", "--input", str(tmp_path / "in.csv"), "--to", "negative"]) == 0
    row = table(capsys.readouterr().out)[0]
    assert (row["rewritten"], row["status"], row["smerti_score"]) == ("good 0.3", "no_fit", "0.3")


class Signing:
    """Puts the writer's name before a text."""

    needs = ()

    def propose(self, requests, models):
        return [[Candidate([Edit(0, 0, f"{models['writer'].name} ", "fill")])] for _ in requests]


def test_writer_replaces_the_name_in_a_pipelines_block(smerti, toy):
    @spacy.registry.misc("tests.Named.v1")
    def named(name: str, suffix: str):
        return SimpleNamespace(name=name + suffix)

    pipe = toy.get_pipe("smerti")
    toy.get_pipe_config("smerti")["writer"] = {"@misc": "tests.Named.v1", "name": "own", "suffix": "!"}
    pipe.models["writer"], pipe.plan = named("own", "!"), lambda settings: Plan(Signing(), None, pipe.models)
    assert smerti("soup 1", *JOB).out == "own! soup 1\n"
    assert smerti("soup 1", *JOB, "--writer", "other").out == "other! soup 1\n"
    del pipe.models["writer"]
    assert "No component of the pipeline has a writer" in smerti("soup 1", *JOB, "--writer", "other").err
