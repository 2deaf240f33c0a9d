"""What each release stored opens with no network and an empty hub cache."""

import json

import pytest
import srsly

EXCHANGERS = ["smerti", "three_steps", "transformer", "rnn", "fine_tuned"]
BASELINES = ["nwn_stem", "gwn_stem", "w2v_stem"]
TRAINED_REWRITERS = ["tense", "gru"]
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


def check_promises(docs, then, new_text):
    """Whatever the engine writes, its edits make its text, and it scores what the release scored."""
    for doc, old in zip(docs, then, strict=True):
        spliced = doc["text"]
        for start, end, text, _ in reversed(doc["edits"]):
            spliced = spliced[:start] + text + spliced[end:]
        assert spliced == doc[new_text] == doc["new_doc"][0]
        assert doc["status"] != "error" and (doc["status"] == "ok") == bool(doc["edits"])
        if doc["status"] == old["status"] == "ok":
            assert (doc["score"] is None) == (old["score"] is None)


@pytest.mark.parametrize("name", ["exchanges", "default_exchanges", "rewrites"])
def test_a_docbin_holds_the_same_requests_results_and_scores(then_and_now, release, name):
    then, now = then_and_now("docs", name)
    assert has_fills(then) or name == "default_exchanges"
    assert any(doc["score"] is not None for doc in then) == (release > 1 and name != "exchanges")
    assert now == then


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", BASELINES + TRAINED_REWRITERS)
def test_a_baseline_or_a_trained_rewriter_gives_the_same_results(then_and_now, name, way):
    then, now = then_and_now("pipelines", name)
    assert any(doc["edits"] for doc in then["as_saved"])
    assert {run: now[way][run] for run in then} == then


def test_the_default_rewriter_gives_the_same_results_under_fast_and_keeps_the_promises(then_and_now, release):
    then, now = then_and_now("pipelines", "rewriter")
    # In format 1, that is how it was saved.
    run = "fast" if release > 1 else "as_saved"
    assert has_fills(then[run]) and now["loaded"][run] == then[run]
    check_promises(now["loaded"]["as_saved"], then["as_saved"], "rewritten")
    assert all(now[way] == now["loaded"] for way in WAYS)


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
    assert (
        [doc["status"] for doc in docs]
        == [doc["status"] for doc in then[run]]
        == ["ok"] * (len(docs) - 1) + ["no_candidate"]
    )
    check_promises(docs, then[run], "replaced")
    for doc in docs:
        assert doc["replaced"] == doc["variants"][0]
        assert ("salad" in doc["replaced"].lower()) == (doc["status"] == "ok")
    assert all(now[way][run] == docs for way in WAYS)


@pytest.mark.parametrize("release", [2], indirect=True)
def test_a_named_writer_and_judge_come_from_the_pipeline(then_and_now, released):
    then, now = then_and_now("pipelines", "named")
    assert not (released / "models/named").exists()
    for way in WAYS:
        assert [doc["status"] for doc in now[way]["as_saved"]] == ["ok", "no_candidate"]
        check_promises(now[way]["as_saved"], then["as_saved"], "replaced")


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


@pytest.mark.parametrize("release", [2], indirect=True)
def test_decisions_still_fit_their_output_in_every_format(then_and_now):
    then, now = then_and_now("outputs", "use_reviews")
    assert [row["replaced"] for row in then["out.csv"]] == ["=The salad was hot.", "A green salad.", "Tea."]
    assert now == then
