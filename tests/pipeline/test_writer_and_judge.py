"""When the causal LM is loaded and saved, with tiny models."""

import shutil

import pytest
import spacy

from spacy_smerti import SmertiError

TEXT = "The pizza was hot and the crust was perfect."
pytestmark = pytest.mark.filterwarnings("ignore:The pipeline has no")


def make(tiny_config, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("smerti", config={**tiny_config, "entity": "soup", **config})
    return nlp


def saved_names(folder):
    return {path.name for path in (folder / "smerti").iterdir()}


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_preset_that_needs_neither_leaves_them_alone_and_gives_no_score(tiny_config, tmp_path, preset):
    nlp = make(tiny_config, preset=preset, writer={"name": "/no/such"}, judge={"name": "/no/such"})
    assert nlp(TEXT)._.exchange.score is None
    nlp.to_disk(tmp_path)
    assert saved_names(tmp_path) == {"encoder", "model", "smerti.json"}
    with pytest.raises(SmertiError, match="/no/such"):
        nlp(TEXT, component_cfg={"smerti": {"min_score": 0.1}})


def test_min_score_brings_in_the_judge_alone(tiny_config, tmp_path):
    nlp = make(tiny_config, preset="fast", min_score=1.0, writer={"name": "/no/such"})
    exchange = nlp(TEXT)._.exchange
    assert (exchange.status, exchange.text) == ("no_fit", TEXT)
    assert 0 <= exchange.score < 1
    nlp.to_disk(tmp_path)
    assert saved_names(tmp_path) == {"encoder", "model", "judge", "smerti.json"}


def test_one_model_is_held_and_stored_once_and_loads_without_its_source(tiny_config, tiny_causal_lm, tmp_path):
    source = str(shutil.copytree(tiny_causal_lm, tmp_path / "source"))
    nlp = make(tiny_config, writer={"name": source}, judge={"name": source})
    expected = nlp(TEXT).user_data
    nlp.to_disk(tmp_path / "saved")
    from_bytes = spacy.util.load_model_from_config(nlp.config)
    data = nlp.to_bytes()
    shutil.rmtree(source)
    assert saved_names(tmp_path / "saved") == {"encoder", "model", "writer", "smerti.json"}
    for copy in (nlp, spacy.load(tmp_path / "saved"), from_bytes.from_bytes(data)):
        models = copy.get_pipe("smerti").models
        assert models["writer"].weights is models["judge"].weights
        assert copy(TEXT).user_data == expected


def test_a_writer_named_on_loading_wins_over_the_saved_one(tiny_config, tmp_path):
    make(tiny_config).to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components": {"smerti": {"writer": {"name": "/no/such"}}}})
    with pytest.raises(SmertiError, match="/no/such"):
        nlp(TEXT)


@pytest.mark.parametrize(("preset", "size"), [("default", "360M"), ("best", "1.7B")])
def test_the_preset_names_the_model_where_the_config_does_not(preset, size):
    pipe = spacy.blank("en").add_pipe("smerti", config={"preset": preset, "writer": {"name": "mine"}})
    models = pipe.plan(pipe.settings).models
    assert models["writer"].source == "mine"
    assert size in models["judge"].source
