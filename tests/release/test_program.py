"""A program written for a release sees in this version all that it saw then."""

import json
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def program(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SMERTI_CACHE", str(released / "cache"))
    return runpy.run_path(str(HERE / "program.py"))


@pytest.fixture
def then(released):
    return json.loads((released / "release.json").read_text())


def without_additions(now, then):
    """`now` less the keys that `then` lacks: a new column or measure breaks nothing."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def test_every_name_flag_argument_and_default_is_still_there(program, then):
    assert {"smerti replace: --mask-rate", "training fit: --resume", "smerti: ('seed', 0)"} < set(then["names"])
    changed = set(then["names"]) - set(program["public_names"](HERE.parents[1]))
    # The changelog has the upgrade step for this default.
    assert [name for name in changed if "('min_score', 0.0)" not in name] == []


@pytest.mark.filterwarnings("ignore:.*no replacement entity")
def test_the_components_do_as_they_did(program, then, released):
    now, then = json.loads(json.dumps(program["use_components"](released))), then["use_components"]
    assert then["rewritten"][0] != "The pizza was great."
    assert without_additions(now, then) == then


@pytest.mark.filterwarnings("ignore:.*no tagger")
def test_the_commands_write_what_they_did_and_new_columns_come_last(program, then, released):
    now, then = json.loads(json.dumps(program["use_commands"](released))), then["use_commands"]
    assert without_additions(now, then) == then
    for table in ("out.csv", "rewritten.csv"):
        columns = list(then[table][0])
        assert list(now[table][0])[: len(columns)] == columns


@pytest.mark.filterwarnings("ignore:.*no tagger")
@pytest.mark.parametrize("release", [2], indirect=True)
@pytest.mark.parametrize("part", ["use_swaps_and_scores", "use_reviews"])
def test_what_the_second_release_added_does_as_it_did(program, then, released, part):
    assert without_additions(json.loads(json.dumps(program[part](released))), then[part]) == then[part]


def test_the_default_needs_nothing_but_an_entity(nlp):
    doc = nlp("The pizza was hot and the crust was perfect.", component_cfg={"smerti": {"entity": "sushi"}})
    assert (doc._.exchange.status, doc._.exchange.original.text) == ("ok", "pizza")
    assert doc._.replaced.startswith("The sushi was") and "crust" not in doc._.replaced
