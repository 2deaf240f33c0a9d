"""What the release stored opens with no network and an empty hub cache."""

import json

import pytest
import srsly

EXCHANGERS = ["smerti", "three_steps", "transformer", "rnn", "fine_tuned"]
BASELINES = ["nwn_stem", "gwn_stem", "w2v_stem"]
REWRITERS = ["rewriter", "tense", "gru"]
WAYS = ["loaded", "saved_again", "from_bytes"]


@pytest.fixture
def then_and_now(reopened):
    then, now = (json.loads((reopened / name).read_text()) for name in ("release.json", "reopened.json"))

    def pick(kind, name):
        assert "error" not in now[kind][name], now[kind][name]["error"]
        return then.get(kind, then)[name], now[kind][name]

    return pick


def has_fills(docs):
    return any(kind == "fill" for doc in docs for *_, kind in doc["edits"])


@pytest.mark.parametrize("name", ["exchanges", "rewrites"])
def test_a_docbin_holds_the_same_requests_and_results_and_no_score(then_and_now, name):
    then, now = then_and_now("docs", name)
    assert has_fills(then)
    assert now == then


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", BASELINES + REWRITERS)
def test_a_baseline_or_a_rewriter_gives_the_same_results(then_and_now, name, way):
    then, now = then_and_now("pipelines", name)
    assert any(doc["edits"] for doc in then["as_saved"])
    assert now[way] == then


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", EXCHANGERS)
def test_an_exchanger_gives_the_same_results_under_the_paper_preset(then_and_now, name, way):
    then, now = then_and_now("pipelines", name)
    assert has_fills(then["paper"])
    assert now[way]["paper"] == then["paper"]


@pytest.mark.parametrize("run", ["as_saved", "fast"])
@pytest.mark.parametrize("name", EXCHANGERS)
def test_an_exchanger_keeps_the_promises_under_the_presets_that_may_improve(then_and_now, name, run):
    then, now = then_and_now("pipelines", name)
    docs = now["loaded"][run]
    assert [doc["status"] for doc in docs] == [doc["status"] for doc in then[run]] == ["ok"] * 5 + ["no_candidate"]
    for doc in docs:
        spliced = doc["text"]
        for start, end, text, _ in reversed(doc["edits"]):
            spliced = spliced[:start] + text + spliced[end:]
        assert spliced == doc["replaced"] == doc["variants"][0] == doc["new_doc"][0]
        assert ("salad" in spliced.lower()) == (doc["status"] == "ok")
        assert doc["score"] is None
    assert all(now[way][run] == docs for way in WAYS)


def test_the_saved_configs_name_hub_models(released):
    for name in [*EXCHANGERS, "rewriter", "tense"]:
        assert '"distilbert/distilroberta-base"' in (released / "pipelines" / name / "config.cfg").read_text()


def test_a_trained_rewriter_saves_the_markers_that_it_loaded(reopened):
    files = [
        reopened / "pipelines" / name / "attribute_rewriter/model/markers.json" for name in ("tense", "tense_again")
    ]
    then, now = map(srsly.read_json, files)
    assert then["counts"] and then["labels"] == ["past", "present"]
    assert (now["labels"], now["counts"]) == (then["labels"], then["counts"])


def test_output_files_and_an_evaluation_folder_serve_as_inputs(then_and_now):
    then, now = then_and_now("outputs", "use_commands")
    means, expected = now["evaluation"].pop("means"), then["next"]["evaluation"].pop("means")
    assert now == then["next"]
    assert all(means[system].items() >= expected[system].items() for system in expected)
