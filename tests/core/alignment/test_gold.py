"""`to_doc()` in a pipeline whose own recogniser adds to a Doc's entities."""

import pickle

import pytest
import spacy
from spacy.tokens import DocBin

TEXT = "Ann Lee ate [pizza|DISH] in Paris."
NEW = "Ann Lee ate [soup|DISH] in Paris."


@pytest.fixture(scope="module")
def nlp(tiny_config):
    """Its own, as `ner` keeps every label that it meets."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config=tiny_config | {"entity": "soup", "preset": "fast", "mask_rate": 0})
    return nlp


@pytest.fixture
def gold(nlp, labelled):
    [doc] = DocBin(docs=[labelled(TEXT)]).get_docs(nlp.vocab)
    doc._.instead_of = "pizza"
    return doc


def test_only_the_gold_entities_are_carried_over(nlp, gold, marked):
    assert [ent.text for ent in nlp(gold).ents] == ["Ann Lee", "pizza", "Paris"]
    assert marked(gold._.exchange.to_doc()) == NEW
    [again] = nlp.pipe([gold])
    [stored] = DocBin(docs=[again], store_user_data=True).get_docs(spacy.blank("en").vocab)
    assert marked(again._.exchange.to_doc()) == marked(stored._.exchange.to_doc()) == NEW


def test_labels_that_were_changed_since_are_taken_as_they_stand(nlp, gold, marked):
    nlp(gold).ents = [gold.char_span(12, 17, "FOOD")]
    assert marked(gold._.exchange.to_doc()) == NEW.replace("DISH", "FOOD")


def test_a_doc_with_no_labels_gets_the_pipelines(nlp, marked):
    doc = nlp.make_doc("Ann Lee ate pizza in Paris.")
    doc._.instead_of = "pizza"
    assert marked(nlp(doc)._.exchange.to_doc()) == "[Ann Lee|PERSON] ate soup in [Paris|GPE]."


def test_a_pickled_pipeline_does_the_same(tiny_config, labelled, marked):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Paris"}])
    nlp.add_pipe("smerti", config=tiny_config | {"entity": "soup", "preset": "fast", "mask_rate": 0})
    nlp = pickle.loads(pickle.dumps(nlp))
    [doc] = DocBin(docs=[labelled(TEXT)]).get_docs(nlp.vocab)
    doc._.instead_of = "pizza"
    assert len(nlp(doc).ents) == 2 and marked(doc._.exchange.to_doc()) == NEW


def test_a_sourced_component_does_the_same(nlp, labelled, marked):
    host = spacy.blank("en")
    host.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Paris"}])
    host.add_pipe("smerti", source=nlp)
    [doc] = DocBin(docs=[labelled(TEXT)]).get_docs(host.vocab)
    doc._.instead_of = "pizza"
    assert len(host(doc).ents) == 2 and marked(doc._.exchange.to_doc()) == NEW
