"""A device or a server that fails is not blamed on a text."""

from dataclasses import dataclass
from pathlib import Path

import pytest
import spacy
import srsly
import torch
from spacy.language import Language

from spacy_smerti import Candidate, Edit
from spacy_smerti.cli import main
from spacy_smerti.core.errors import BackendError

pytestmark = pytest.mark.filterwarnings("ignore:.*no tagger")

FAILURES = {
    "cuda memory": torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"),
    "mps memory": RuntimeError("MPS backend out of memory (MPS allocated: 17 GB)"),
    "cuda": RuntimeError("CUDA error: an illegal memory access was encountered"),
    "memory": MemoryError(),
    "server": BackendError("The server is down."),
}


@dataclass
class Device:
    failure: Exception | None = None
    # How many texts it has room for, and the one that it has none for.
    room: int = 1000
    too_much: str | None = None

    def run(self, texts):
        if len(texts) > self.room or self.too_much in texts:
            raise self.failure


DEVICES = {"engine": Device(), "other component": Device()}


@spacy.registry.misc("tests.OnDevice.v1")
class OnDevice:
    needs = ()

    def propose(self, requests, models):
        DEVICES["engine"].run([request.text.string for request in requests])
        return [[Candidate([Edit(0, 4, request.goal, "entity")])] for request in requests]


@Language.factory("tests_on_device")
class OtherComponent:
    def __init__(self, nlp, name):
        pass

    def __call__(self, doc):
        return doc

    def pipe(self, docs, **_):
        docs = list(docs)
        DEVICES["other component"].run([doc.text for doc in docs])
        yield from docs


@pytest.fixture(scope="module")
def pipeline(tiny_config, tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("on_device")
    nlp.add_pipe("tests_on_device")
    nlp.add_pipe("smerti", config={**tiny_config, "engine": {"@misc": "tests.OnDevice.v1"}})
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture
def job(pipeline, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    srsly.write_jsonl("in.jsonl", [{"text": f"soup {number}"} for number in range(70)])
    arguments = ["replace", "--input", "in.jsonl", "--output", "out.jsonl", "--entity", "rice", "--pipeline", pipeline]
    return lambda *more: main([*arguments, *more])


def is_whole():
    return [row["replaced"] for row in srsly.read_jsonl("out.jsonl")] == [f"rice {number}" for number in range(70)]


@pytest.mark.parametrize("where", DEVICES)
def test_a_batch_that_does_not_fit_is_run_in_smaller_ones(job, monkeypatch, where):
    monkeypatch.setitem(DEVICES, where, Device(FAILURES["cuda memory"], room=3))
    assert job() == 0
    assert is_whole()


@pytest.mark.parametrize(("where", "failure"), [*(("engine", name) for name in FAILURES), ("other component", "cuda")])
def test_a_failure_stops_the_job_and_it_can_be_resumed(job, monkeypatch, capsys, where, failure):
    with monkeypatch.context() as failing:
        failing.setitem(DEVICES, where, Device(FAILURES[failure], too_much="soup 66"))
        assert job() == 1
    message = capsys.readouterr().err
    assert str(FAILURES[failure]) in message
    assert "--resume" in message
    assert not Path("out.jsonl").exists()
    assert srsly.read_json("out.jsonl.partial/state.json")["rows"] == 64
    assert job("--resume") == 0
    assert is_whole()
