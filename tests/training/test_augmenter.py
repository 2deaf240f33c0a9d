import logging
import pickle
import random
import re

import numpy
import pytest
import spacy
import torch
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_smerti import Candidate, Edit, SmertiError
from spacy_smerti.jobs.driver import Driver
from spacy_smerti.training import augmenter as augmenter_module
from spacy_smerti.training import exchange_cache
from spacy_smerti.training.augmenter import make_augmenter

blank = spacy.blank("en")
TRIP = "[Ann Lee|PERSON] flew to [Paris|GPE] and liked the hotel near [Paris Bank|ORG]."
CITIES = ["Lima", "New Delhi", "Oslo"]
DISHES = ["soup", "salad", "cake", "curry", "steak"]


def example_of(markup, **cats):
    gold = blank(re.sub(r"\[(.*?)\|\w+\]", r"\1", markup))
    labelled = re.findall(r"\[(.*?)\|(\w+)\]", markup)
    gold.ents = [gold.char_span(at := gold.text.index(words), at + len(words), label) for words, label in labelled]
    gold.cats = cats
    return Example(blank.make_doc(gold.text), gold)


def entities_of(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


@pytest.fixture
def variants(tiny_pipeline):
    """The gold Docs that the augmenter adds to an example."""

    def run(example, entities, **settings):
        first, *added = make_augmenter(entities, pipeline=str(tiny_pipeline), preset="fast", **settings)(blank, example)
        assert first is example
        assert all(each.predicted.text == each.reference.text and not each.predicted.ents for each in added)
        return [each.reference for each in added]

    return run


@pytest.fixture
def exchanged(tiny_pipeline, monkeypatch):
    """The orders that reach the pipeline, whose memory starts empty."""
    shared = exchange_cache.shared_cache(str(tiny_pipeline))
    shared._remembered.clear()
    shared._size = 0
    orders, run = [], Driver._run
    monkeypatch.setattr(Driver, "_run", lambda self, batch: orders.extend(batch) or run(self, batch))
    return orders


def test_by_entity_label_the_gold_entity_is_replaced_and_the_others_stand(variants):
    example = example_of(TRIP)
    before = example.reference.to_bytes()
    docs = variants(example, {"GPE": [*CITIES, "Paris"]}, n_variants=5, mask_rate=1)
    assert sorted(map(entities_of, docs)) == [
        [("Ann Lee", "PERSON"), (city, "GPE"), ("Paris Bank", "ORG")] for city in CITIES
    ]
    assert example.reference.to_bytes() == before


def test_from_a_list_the_categories_and_gold_entities_stand(variants):
    example = example_of("[Ann|PERSON] ate the [pizza|DISH] at the table.", positive=1.0, negative=0.0)
    docs = variants(example, DISHES, n_variants=3, mask_rate=1)
    assert len({doc.text for doc in docs} - {example.text}) == 3
    for doc in docs:
        assert any(dish in doc.text for dish in DISHES)
        assert entities_of(doc) == [("Ann", "PERSON"), ("pizza", "DISH")]
        assert doc.cats == {"positive": 1.0, "negative": 0.0}


def test_by_category_a_text_gets_entities_of_its_own_class(variants):
    entities = {"sport": ["tennis"], "food": ["soup"]}
    (doc,) = variants(example_of("I love football.", sport=1.0, food=0.0), entities, n_variants=2)
    assert "tennis" in doc.text
    assert variants(example_of("I love football.", sport=0.0, food=0.0), entities) == []


def test_by_span_label_the_span_covers_the_new_entity(variants):
    example = example_of("The pizza had a thin crust.")
    gold = example.reference
    gold.spans["sc"] = [gold.char_span(4, 9, "DISH"), gold.char_span(16, 26, "ASPECT"), gold.char_span(0, 13, "CLAUSE")]
    (doc,) = variants(example, {"DISH": ["ice cream"]}, mask_rate=1)
    assert [span.text for span in doc.spans["sc"]] == ["ice cream", "thin crust", "The ice cream had"]


def test_protect_takes_the_place_of_the_default(variants):
    example = example_of("I like [pizza|DISH].")
    changed = {"entities": ["soup"], "mask_rate": 0}
    for protect in [None, {"ents": ["DISH"]}, {"words": ["pizza"]}]:
        assert all("pizza" in doc.text for doc in variants(example, **changed, protect=protect))
    (doc,) = variants(example, **changed, protect={})
    assert entities_of(doc) == [("soup", "DISH")]


def test_a_variant_that_would_lose_a_label_is_left_out(variants):
    example = example_of("We ate at [Pizza Hut|ORG] today.")
    gold = example.reference
    gold.spans["sc"] = [gold.char_span(10, 15, "DISH")]
    assert variants(example, {"DISH": ["soup"]}) == []
    (doc,) = variants(example, {"DISH": ["soup"]}, protect={}, mask_rate=0)
    assert not doc.ents and [token.ent_iob_ for token in doc[3:5]] == ["", ""]


def test_an_example_with_nothing_to_exchange_comes_through_alone(variants):
    assert variants(example_of("!!!"), DISHES) == []
    assert variants(example_of("No city here."), {"GPE": CITIES}) == []
    assert variants(example_of(f"[{'long ' * 50}name|GPE]"), {"GPE": CITIES}) == []


def test_gold_tokens_reach_the_model_only_where_the_corpus_gave_them(tiny_pipeline):
    gold = Doc(blank.vocab, ["Ann Lee", "saw", "Paris"], [True, True, False], ents=["B-PERSON", "O", "B-GPE"])
    augmenter = make_augmenter({"GPE": ["Lima"]}, mask_rate=0, preset="fast", pipeline=str(tiny_pipeline))
    same_tokens = Doc(blank.vocab, [token.text for token in gold], [True, True, False])
    for predicted, first_token in [(blank.make_doc(gold.text), "Ann"), (same_tokens, "Ann Lee")]:
        _, added = augmenter(blank, Example(predicted, gold))
        assert (added.predicted[0].text, added.reference[0].text) == (first_token, "Ann Lee")


def test_the_seed_alone_decides_and_global_random_state_is_untouched(variants, exchanged):
    examples = [example_of(f"The pizza cost {price} dollars.") for price in range(12)]

    def states():
        return pickle.dumps((random.getstate(), numpy.random.get_state(), torch.get_rng_state().tolist()))

    def texts(examples, seed):
        return [[doc.text for doc in variants(example, DISHES, seed=seed, level=0.5)] for example in examples]

    first = texts(examples, seed=1)
    assert 0 < sum(map(len, first)) < len(examples)
    exchange_cache._load.cache_clear()
    random.random(), numpy.random.random(), torch.rand(1)
    before = states()
    assert texts(examples[::-1], seed=1) == first[::-1]
    assert states() == before
    assert texts(examples, seed=2) != first


def test_memory_is_bounded_and_still_serves_the_first_results(variants, exchanged, monkeypatch):
    monkeypatch.setattr(exchange_cache, "MEMORY_BYTES", 400)
    examples = [example_of(f"The pizza cost {price} dollars.") for price in range(4)]
    epochs = [[variants(example, ["soup"], mask_rate=0)[0].text for example in examples] for _ in range(2)]
    assert epochs[0] == epochs[1]
    assert [order.text for order in exchanged] == [example.text for example in examples + examples[2:]]


class Doubting:
    """Puts the entity in place of the first word, and believes only soup."""

    needs = ()

    def propose(self, requests, models):
        return [[Candidate([Edit(0, 5, each.goal, "entity")])] for each in requests]

    def score(self, requests, candidates, models):
        return [[0.9 if each.goal == "soup" else 0.3] for each in requests]


@pytest.mark.parametrize(("settings", "kept"), [({}, {"soup"}), ({"min_score": 0}, {"soup", "rain"})])
def test_versions_that_score_low_are_not_trained_on(settings, kept, monkeypatch):
    spacy.registry.misc.register("tests.Doubting.v1", func=lambda: Doubting())
    nlp = spacy.blank("en")
    nlp.add_pipe("smerti", config={role: {"@misc": "tests.Doubting.v1"} for role in ("engine", "judge")})
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    augmenter = make_augmenter(["soup", "rain"], n_variants=2, pipeline="doubting", **settings)
    _, *added = augmenter(blank, example_of("Pizza is tasty."))
    assert {example.reference[0].text for example in added} == kept


def test_a_label_that_no_example_has_is_reported_once(caplog):
    augmenter = make_augmenter({"GPE": CITIES, "CITY": CITIES}, level=0)
    example = example_of(TRIP)
    with caplog.at_level(logging.WARNING):
        for _ in range(2 * augmenter_module.LABEL_PATIENCE):
            assert list(augmenter(blank, example)) == [example]
    (record,) = caplog.records
    assert "'CITY'" in record.getMessage() and "GPE" not in record.getMessage()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"entities": "sushi"}, "entities is 'sushi'"),
        ({"entities": []}, "Give words or phrases"),
        ({"entities": {}}, "Give words or phrases"),
        ({"entities": ["soup", " "]}, "Give words or phrases"),
        ({"entities": {"GPE": "Peru"}}, r"entities\['GPE'\]"),
        ({"entities": ["x" * 500]}, "at most 200"),
        ({"level": 2}, "from 0 to 1"),
        ({"n_variants": 0}, "n_variants"),
        ({"mask_rate": 3}, "mask_rate"),
        ({"protect": {"labels": []}}, "unknown key"),
        ({"pipeline": "no_such_pipeline"}, "can't load the pipeline 'no_such_pipeline'"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(SmertiError, match=message):
        list(make_augmenter(**{"entities": DISHES, **settings})(blank, example_of("Good pizza")))


def test_spacy_train_learns_from_the_variants_and_exchanges_each_once(tmp_path, tiny_pipeline, exchanged, monkeypatch):
    sentences = ["I flew to [Paris|GPE] today.", "We love [Rome|GPE] in spring.", "She lives in [Berlin|GPE] now."]
    corpus = tmp_path / "corpus.spacy"
    DocBin(docs=[example_of(sentence).reference for sentence in sentences]).to_disk(corpus)
    config = init_config(lang="en", pipeline=["ner"], optimize="efficiency")
    config["paths"].update(train=str(corpus), dev=str(corpus))
    config["components"]["tok2vec"]["model"]["encode"].update(width=32, depth=1)
    # A streamed corpus is read again for each epoch.
    config["training"].update(max_epochs=-1, max_steps=30, eval_frequency=30)
    config["training"]["optimizer"]["learn_rate"] = 0.01
    config["corpora"]["train"]["augmenter"] = {
        "@augmenters": "spacy-smerti.Augmenter.v1",
        "entities": {"GPE": CITIES},
        "n_variants": 3,
        "pipeline": str(tiny_pipeline),
    }
    config.to_disk(tmp_path / "config.cfg")
    trained_on, update = set(), spacy.Language.update

    def watched_update(self, examples, *args, **kwargs):
        trained_on.update(ent.text for example in examples for ent in example.reference.ents)
        return update(self, examples, *args, **kwargs)

    monkeypatch.setattr(spacy.Language, "update", watched_update)
    train(tmp_path / "config.cfg", tmp_path / "out")
    assert trained_on == {"Paris", "Rome", "Berlin", *CITIES}
    assert len(exchanged) == len(sentences) * len(CITIES)
    trained = spacy.load(tmp_path / "out" / "model-last")
    assert trained.pipe_names == ["tok2vec", "ner"]
    assert entities_of(trained("I flew to New Delhi today.")) == [("New Delhi", "GPE")]
