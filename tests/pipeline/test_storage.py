import pickle
import shutil

import pytest
import spacy
import srsly

from spacy_smerti import SmertiError

TEXT = "He handed me a ticket for the evening train to the coast."
SETTINGS = {"entity": "$5 bill", "preset": "paper", "similarity_threshold": -1.0, "protect": {"words": ["$1"]}}


@pytest.fixture(scope="module")
def saved(tiny_model, tmp_path_factory):
    """A pipeline, its folder and its result. The models that its config names are gone."""
    folder = tmp_path_factory.mktemp("saved")
    source = str(shutil.copytree(tiny_model, folder / "source"))
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe(
        "smerti", config={**SETTINGS, **{block: {"name": source} for block in ("encoder", "model", "language_model")}}
    )
    result = nlp(TEXT)._.replaced
    assert "$5 bill" in result
    assert any(edit.kind == "fill" for edit in nlp(TEXT)._.exchange.edits)
    nlp.to_disk(folder / "pipeline")
    shutil.rmtree(source)
    return nlp, folder / "pipeline", result


def test_saving_and_loading_twice_changes_nothing(saved, tmp_path):
    nlp, folder, result = saved
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    loaded = spacy.load(tmp_path)
    loaded.to_disk(tmp_path)
    again = spacy.load(tmp_path)
    assert [loaded(TEXT)._.replaced, again(TEXT)._.replaced] == [result, result]
    assert again.get_pipe("smerti").settings == nlp.get_pipe("smerti").settings


def test_a_config_override_wins_over_what_was_saved(saved):
    loaded = spacy.load(saved[1], config={"components": {"smerti": {"entity": "coupon", "mask_rate": 0}}})
    assert "coupon" in loaded(TEXT)._.replaced
    assert loaded(TEXT)._.exchange.gaps == []


def test_shared_weights_are_stored_once(saved):
    assert sorted(path.name for path in (saved[1] / "smerti").iterdir()) == ["encoder", "model", "smerti.json"]


def test_bytes_and_pickle(saved):
    nlp, _, result = saved
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert rebuilt(TEXT)._.replaced == result
    assert pickle.loads(pickle.dumps(nlp))(TEXT)._.replaced == result


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: srsly.write_json(folder / "smerti.json", {"format": 99}), "Upgrade spacy-smerti"),
        (lambda folder: (folder / "smerti.json").write_text("{"), "missing or damaged"),
        (lambda folder: shutil.rmtree(folder / "model"), "lacks the model folder"),
        (lambda folder: (folder / "model" / "model.safetensors").write_bytes(b"cut"), "Can't load the model"),
    ],
)
def test_a_damaged_or_newer_pipeline_says_so(saved, tmp_path, damage, message):
    shutil.copytree(saved[1], tmp_path, dirs_exist_ok=True)
    damage(tmp_path / "smerti")
    with pytest.raises(SmertiError, match=message):
        spacy.load(tmp_path)
