"""What holds for any text."""

import random
import re

import numpy
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_smerti.core.edits import splice
from spacy_smerti.tasks.exchange import slot_search as choices

TEXTS = [
    "The pizza was hot and the crust was perfect.",
    "I read this book on the plane, and the author signed every chapter.",
    "Mayor Opens New Bridge After Long Delay",
    "",
    "My car has a loud engine, worn tires and a leaking fuel tank.",
]
ROWS = [{"text": text, "entity": "bicycle", "mask_rate": 0.8} for text in TEXTS]

MARKS = ["<mask>", "[mask]", "[MASK]", "[UNK]", "<unk>", "</s>", "<pad>", "##", "Ġ", "\ufffd"]
WORDS = re.findall(r"\S+", "The the a An A pizza pizzas crust is 's n't it they tastes hot oven not THIS Rome up , . -")
any_text = st.text(st.characters(exclude_categories=["Cs"]), max_size=6)
pieces = st.one_of(st.sampled_from(WORDS), st.sampled_from(WORDS), st.sampled_from(MARKS), any_text)
spaces = st.sampled_from([" ", " ", " ", " ", "", "\r\n", "\t", "\xa0", "  "])
texts = st.lists(st.tuples(pieces, spaces).map("".join), max_size=14).map("".join)
entities = st.sampled_from(["soup", "noodles", "an apple", "plug in", "very salty", "Oslo", "on Monday"]) | any_text


def check_promises(nlp, text, entity, rate, preset):
    doc = nlp(text, disable=["smerti"])
    before = doc.to_bytes(exclude=["user_data"])
    doc._.replacement_entity = entity
    nlp.get_pipe("smerti")(doc, mask_rate=rate, preset=preset, n_variants=2)
    assert doc.to_bytes(exclude=["user_data"]) == before
    assert doc._.exchange.status != "error"
    assert doc._.variants[0] == doc._.replaced
    for variant, result in zip(doc._.exchange.variants, doc._.variants, strict=True):
        rebuilt, reached = "", 0
        for edit in variant.edits:
            assert reached <= edit.start <= edit.end <= len(text)
            rebuilt, reached = rebuilt + text[reached : edit.start] + edit.text, edit.end
            assert edit.kind == "entity" or not any(mark in edit.text for mark in MARKS)
        assert rebuilt + text[reached:] == result
        assert variant.achieved_rate <= rate
        assert variant.status == "ok" or result == text


@pytest.mark.filterwarnings("ignore:smerti was given no replacement entity")
@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(texts, entities, st.sampled_from([0, 0.4, 1]), st.sampled_from(["default", "fast", "paper"]))
def test_arbitrary_text_keeps_its_doc_and_gets_clean_edits(nlp, tiny_nlp, text, entity, rate, preset):
    check_promises(tiny_nlp if preset == "default" else nlp, text, entity, rate, preset)


@pytest.mark.filterwarnings("ignore:smerti was given no replacement entity")
@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(texts, entities)
def test_arbitrary_text_gets_clean_edits_from_the_real_writer(nlp, text, entity):
    check_promises(nlp, text, entity, 1, "default")


def test_a_result_is_the_same_alone_and_in_a_batch(nlp, exchange_all):
    def run(rows):
        # What the model remembers would hide a difference.
        pipe.plan(pipe.settings).models["judge"].weights.forget()
        return [
            {each.text: each.score for each in doc._.exchange.variants}
            for doc in exchange_all(rows, n_variants=2, min_score=0)
        ]

    pipe = nlp.get_pipe("smerti")
    together = run(ROWS)
    for row, variants in list(zip(ROWS, together, strict=True))[::2]:
        (alone,) = run([row])
        assert list(alone) == list(variants) and alone == pytest.approx(variants, abs=0.02)
    assert any(len(variants) > 1 for variants in together)


def test_worker_processes_give_the_same_results_after_the_parent_has_run(nlp):
    config = {"smerti": {"entity": "bicycle", "mask_rate": 0.8}}
    alone = [doc._.replaced for doc in nlp.pipe(TEXTS, component_cfg=config)]
    assert [doc._.replaced for doc in nlp.pipe(TEXTS, component_cfg=config, n_process=2, batch_size=2)] == alone
    assert alone != TEXTS


def test_global_random_state_is_neither_read_nor_changed(tiny_config, tmp_path, tiny_nlp):
    def states():
        return random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    results = []
    for seed in (1, 2):
        nlp = spacy.blank("en")
        pipe = nlp.add_pipe("smerti", config={**tiny_config, "entity": "bicycle", "n_variants": 3, "preset": "paper"})
        doc = tiny_nlp(TEXTS[4], disable=["smerti"])
        spacy.util.fix_random_seed(seed)
        before = states()
        pipe.from_bytes(pipe.to_bytes())
        results.append(pipe(doc, similarity_threshold=-1)._.variants)
        assert states() == before
    assert results[0] == results[1]
    assert len(results[0]) == 3


def test_one_bad_text_costs_only_that_text(tiny_nlp, exchange_all, monkeypatch, caplog):
    good = [doc._.replaced for doc in exchange_all(ROWS, tiny_nlp)]
    find_slots = choices.find_slots
    monkeypatch.setattr(
        choices, "find_slots", lambda text, reading: {}[0] if "book" in text.string else find_slots(text, reading)
    )
    docs = exchange_all(ROWS, tiny_nlp)
    assert [doc._.exchange.status for doc in docs] == ["ok", "error", "ok", "no_candidate", "ok"]
    assert [doc._.replaced for doc in docs] == [good[0], TEXTS[1], *good[2:]]
    assert "KeyError" in caplog.text


def test_a_text_of_5000_words_is_handled_whole(exchange):
    text = "The pizza was hot, and we ate it slowly. " * 560 + "The pizza came with extra cheese."
    doc = exchange(text, "sushi", "pizza")
    assert doc._.replaced.count("sushi") == 561
    assert "pizza" not in doc._.replaced
    assert re.search(r"The sushi came with extra (?!cheese)[\w ]+\.$", doc._.replaced)


def test_a_word_longer_than_the_models_take_is_passed_over(exchange):
    text = f"The pizza {'😍' * 3000} had a thin crust {'x' * 3000}."
    doc = exchange(text, "sushi", "pizza", min_score=0)
    assert doc._.exchange.status == "ok"
    assert doc._.replaced.startswith(f"The sushi {'😍' * 3000} had")


def test_results_survive_a_docbin(nlp, exchange_all):
    docs = exchange_all(ROWS, n_variants=2)
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    for doc, copy in zip(docs, stored.get_docs(spacy.blank("en").vocab), strict=True):
        assert (copy._.variants, copy._.masked) == (doc._.variants, doc._.masked)
        assert (copy._.exchange.edits, copy._.exchange.gaps) == (doc._.exchange.edits, doc._.exchange.gaps)
        assert str(copy._.exchange.original) == str(doc._.exchange.original)
        assert splice(copy.text, copy._.exchange.edits) == doc._.replaced


def test_a_blank_pipeline_works_with_one_warning(exchange):
    blank = spacy.blank("en")
    blank.add_pipe("smerti")
    with pytest.warns(UserWarning, match="no tagger or parser") as caught:
        results = [
            exchange(text, "apple", pipeline=blank, mask_rate=0, min_score=0)
            for text in ("She ate a banana.", "Two pears.")
        ]
    assert [doc._.replaced for doc in results] == ["She ate an apple.", "Two apples."]
    assert len(caught) == 1
