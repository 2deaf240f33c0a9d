from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc

from spacy_smerti import SmertiError

TEXT = "The pizza was big and the crust was perfect."


@pytest.fixture(scope="module")
def in_parts():
    nlp = spacy.load("en_core_web_sm")
    for name in ("entity_replacer", "similarity_masker", "infiller"):
        nlp.add_pipe(name)
    return nlp


@pytest.mark.parametrize("preset", ["default", "fast", "paper"])
def test_the_three_parts_equal_the_whole(nlp, in_parts, preset):
    texts = [TEXT, "Mayor Opens New Pizza Shop With Wood Oven", "?!", "A banana with brown peel lay in the fruit bowl."]
    parts = {
        "entity_replacer": {"entity": "noodles", "preset": preset},
        "similarity_masker": {"mask_rate": 0.6, "preset": preset},
        "infiller": {"n_variants": 2, "preset": preset},
    }
    whole = {"smerti": {name: value for settings in parts.values() for name, value in settings.items()}}
    expected = [doc.user_data for doc in nlp.pipe(texts, component_cfg=whole)]
    assert [doc.user_data for doc in in_parts.pipe(texts, component_cfg=parts)] == expected


def test_a_user_can_stop_after_a_part_and_choose_other_gaps(in_parts):
    doc = in_parts(TEXT, disable=["infiller"], component_cfg={"entity_replacer": {"entity": "sushi"}})
    assert doc._.replaced == TEXT.replace("pizza", "sushi")
    assert doc._.masked == "The sushi was big and the [mask] was perfect."
    doc._.exchange = replace(doc._.exchange, gaps=[])
    assert in_parts.get_pipe("infiller")(doc, min_score=0)._.replaced == TEXT.replace("pizza", "sushi")
    doc._.exchange = replace(doc._.exchange, gaps=[(22, 31)])
    assert doc._.masked == "The sushi was big and [mask] was perfect."
    fills = [edit for edit in in_parts.get_pipe("infiller")(doc)._.exchange.edits if edit.kind == "fill"]
    assert [edit[:2] for edit in fills] == [(22, 31)]


@pytest.mark.parametrize("gaps", [[(5, 7)], [(26, 99)], [(26, 31), (28, 35)], [(26, 26)]])
def test_impossible_gaps_are_refused(exchange, gaps):
    doc = exchange(TEXT, "sushi", "pizza", mask_rate=0)
    with pytest.raises(SmertiError, match="character offsets"):
        doc._.exchange = replace(doc._.exchange, gaps=gaps)


def test_the_doc_wins_over_component_cfg_which_wins_over_the_config(tiny_config):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config={**tiny_config, "entity": "soup", "mask_rate": 0})
    doc = nlp.make_doc("The pizza.")
    doc._.replacement_entity = "cake"
    cfg = {"smerti": {"entity": "salad"}}
    results = [nlp("The pizza."), nlp("The pizza.", component_cfg=cfg), nlp(doc, component_cfg=cfg)]
    assert [doc._.replaced for doc in results] == ["The soup.", "The salad.", "The cake."]


def test_no_entity_warns_once_and_loads_no_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("smerti", config={"encoder": {"name": "/no/such/folder"}})
    with pytest.warns(UserWarning, match="no replacement entity") as caught:
        docs = list(nlp.pipe([TEXT, TEXT]))
    assert [(doc._.replaced, doc._.exchange.status) for doc in docs] == [(TEXT, "no_entity")] * 2
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"mask_rate": 1.5}, "from 0 to 1"),
        ({"mask_rate": -0.1}, "from 0 to 1"),
        ({"preset": "quick"}, "default, fast, paper"),
        ({"n_variants": 0}, "whole number from 1"),
        ({"entity": "x" * 201}, "at most 200"),
        ({"protect": {"word": ["a"]}}, "words, ents, spans"),
        ({"maskrate": 0.2}, "maskrate"),
    ],
)
def test_bad_settings_are_named(tiny_nlp, config, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("en").add_pipe("smerti", config=config)
    with pytest.raises(SmertiError, match=message):
        tiny_nlp(TEXT, component_cfg={"smerti": config})
    with pytest.raises(SmertiError, match=message):
        list(tiny_nlp.pipe([TEXT], component_cfg={"smerti": config}))


def test_a_bad_rate_on_a_doc_is_refused_as_it_is_set(tiny_nlp):
    with pytest.raises(SmertiError, match="from 0 to 1"):
        tiny_nlp.make_doc(TEXT)._.mask_rate = 40


@pytest.mark.filterwarnings("ignore:The pipeline has no")
@pytest.mark.parametrize("block", ["encoder", "language_model", "model", "writer", "judge"])
def test_a_model_that_cannot_be_loaded_is_an_error_not_a_status(tiny_config, tmp_path, block):
    nlp = spacy.blank("en")
    preset = "fast" if block in ("encoder", "language_model") else "default"
    nlp.add_pipe("smerti", config={**tiny_config, block: {"name": str(tmp_path)}, "entity": "soup", "preset": preset})
    with pytest.raises(SmertiError, match=r"Can't load the model .* or a folder"):
        nlp(TEXT)


def test_an_encoder_is_not_taken_for_a_masked_lm():
    pipe = spacy.blank("en").add_pipe("infiller", config={"model": {"name": "sentence-transformers/all-MiniLM-L6-v2"}})
    with pytest.raises(SmertiError, match="not a masked language model"):
        pipe.load_models()


def test_another_packages_extension_is_never_overwritten(tiny_nlp):
    _, _, ours, _ = Doc.remove_extension("masked")
    Doc.set_extension("masked", default=False)
    try:
        with pytest.raises(SmertiError, match=r"doc\._\.masked"):
            spacy.blank("en").add_pipe("smerti")
        assert tiny_nlp.make_doc(TEXT)._.masked is False
    finally:
        Doc.set_extension("masked", getter=ours, force=True)


def test_other_languages_are_refused():
    with pytest.raises(SmertiError, match="English only"):
        spacy.blank("de").add_pipe("smerti")


def mark_crust(doc):
    doc.spans["keep"] = [doc[token.i : token.i + 1] for token in doc if token.text == "crust"]
    return doc


@pytest.mark.parametrize("protect", [{"words": ["Crust"]}, {"spans": ["keep"]}, {"ents": ["FOOD"]}])
def test_protected_words_are_not_masked(nlp, protect):
    doc = mark_crust(nlp(TEXT, disable=["smerti"]))
    doc.ents = [doc.char_span(26, 31, "FOOD")]
    smerti = nlp.get_pipe("smerti")
    assert "crust" not in smerti(doc, entity="sushi")._.replaced
    assert smerti(doc, entity="sushi", protect=protect)._.replaced == TEXT.replace("pizza", "sushi")


def test_protected_words_are_neither_mentions_nor_repaired(exchange):
    text = "This pizza is better than the pizza oven."
    doc = exchange(text, "noodles", "pizza", mask_rate=0, protect={"words": ["pizza oven", "is"]})
    assert doc._.replaced == "These noodles is better than the pizza oven."
