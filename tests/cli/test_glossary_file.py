import json
from pathlib import Path

import pytest

from spacy_smerti import Edit
from spacy_smerti.jobs import batches, loading
from spacy_smerti.tasks.exchange.fast.related_words import RelatedWords
from spacy_smerti.tasks.exchange.fast.steered_fills import SteeredFills


@pytest.fixture
def command():
    return "replace"


@pytest.fixture
def run(smerti, tiny_nlp, monkeypatch):
    def run(table, *arguments):
        Path("terms.csv").write_text(table)
        return smerti("--preset=fast", "--glossary=terms.csv", *arguments)

    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: tiny_nlp)
    return run


def test_one_text(run):
    assert run("Old;New\nflight;train\n", "Two flights left.", "--mask-rate=0").out == "Two trains left.\n"


def test_the_closing_lines_name_what_the_glossary_lacks(run, monkeypatch):
    def places(request, *words):
        return sorted(match.span() for word in words for match in request.text.find(word))

    def mask(self, requests, models):
        return [[r.so_far._replace(gaps=places(r, "pilot", "gate", "the"))] for r in requests]

    def fill(self, requests, models):
        fills = [[Edit(*where, "driver", "fill") for where in places(r, "pilot")] for r in requests]
        return [[r.so_far._replace(edits=[*r.so_far.edits, *own])] for r, own in zip(requests, fills, strict=True)]

    monkeypatch.setattr(RelatedWords, "propose", mask)
    monkeypatch.setattr(SteeredFills, "propose", fill)
    monkeypatch.setattr(batches, "BATCH_ORDERS", 2)
    Path("in.csv").write_text(
        "text,entity\nMy flight has no pilot.,x\nNo pilot came.,x\nthe pilot and gate of my flight,\n"
    )
    result = run("old,new\nflight,train\n", "--input=in.csv", "--json")
    assert [(row["replaced"], row["status"]) for row in map(json.loads, result.out.splitlines())] == [
        ("My train has no driver.", "ok"),
        ("No pilot came.", "not_found"),
        ("the driver and gate of my train", "ok"),
    ]
    assert "rewritten, which the glossary may lack: pilot (2)." in result.err
    assert "masked and left, which the glossary may lack: gate (1)." in result.err


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        ("flight,train\n", [], 'the columns "old" and "new"'),
        ("old,new\n", [], "has no terms"),
        ("old,new\nflight,\n", [], "line 2: the old or the new term is missing"),
        ("old,new\nflight,train\nflight,bus\n", [], "line 3: The glossary turns 'flight' into both"),
        ("old,new\nflight,train\n", ["--entity=bus"], "Give no entity"),
        ("old,new\nflight,train\n", ["--swap=a=b"], "Give no entity"),
        ("old,new\nflight,train\n", ["--html=terms.csv"], "an input of this job"),
    ],
)
def test_bad_glossaries_are_explained(run, table, flags, message):
    result = run(table, "A flight.", *flags)
    assert result.code == 1 and message in result.err, result.err
