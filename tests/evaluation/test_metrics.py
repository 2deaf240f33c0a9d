import math

import numpy
import pytest
import spacy
import torch
from spacy.training import Example
from transformers import AutoModelForCausalLM, AutoTokenizer
from wordfreq import word_frequency

from spacy_smerti import Edit, Exchange, SmertiError, register_extensions
from spacy_smerti.evaluation import Judges, css, slor, spa, stes
from spacy_smerti.evaluation.metrics.exchange import ExchangeLine, achieved_rate, pooled_scale, scaled_slor, score_lines


@pytest.fixture(scope="module")
def judges(judge_names):
    return Judges(**judge_names)


def test_spa_counts_vader_classes():
    texts = ["The food was great.", "The food was awful.", "It is a table.", "I love it."]
    assert spa(texts, ["The sushi was good.", "The sushi was lovely.", "It is a chair.", "I have it."]) == 0.5


def test_stes_is_the_harmonic_mean():
    assert stes(1.0, 0.5, 0.25) == pytest.approx(3 / 7)
    assert stes(1.0, 0.5, 0.0) == stes(1.0, 0.5, -0.2) == 0


def test_slor_is_standardised_clipped_and_mapped():
    assert scaled_slor([1, 3, -1, 99, -99], (1, 2)).tolist() == pytest.approx([0.5, 2 / 3, 1 / 3, 1, 0])
    assert pooled_scale([1, 5]) == (3, 2)
    assert scaled_slor([4, 4], pooled_scale([4, 4])).tolist() == [0.5, 0.5]


def test_slor_from_its_definition(judges, judge_names):
    ids = torch.tensor([[2, *AutoTokenizer.from_pretrained(judge_names["fluency"]).encode("good food!")[1:-1]]])
    in_context = -3 * AutoModelForCausalLM.from_pretrained(judge_names["fluency"])(ids, labels=ids).loss.item()
    alone = math.log(word_frequency("good", "en") * word_frequency("food", "en") * 0.04)
    expected = (in_context - alone) / 3 / 10 / 6 + 0.5
    # Scored beside a longer text, so that it is padded; case and spacing don't count.
    judges.judge("fluency", ["good food!", "good food, then"])
    assert slor(["Good  FOOD !"], judges, scale=(0, 10)) == pytest.approx(expected, abs=1e-5)


def test_a_text_past_the_judges_window_is_scored_whole(judges):
    window, twice, empty = judges.judge("fluency", ["food " * 31, "food " * 62, ""])
    assert (twice, empty) == (pytest.approx(2 * window, rel=1e-4), 0)


def test_css_is_a_cosine(judges):
    assert css(["Good food"], ["good food"], judges) == pytest.approx(1)
    assert css(["good food"], ["a red car went by"], judges) < 0.99


def test_guards(judges):
    text = "I like the pizza and the crust."
    stuffed, lacking = score_lines(
        [ExchangeLine(text, "sushi", "I like sushi sushi sushi.", []), ExchangeLine(text, "sushi", text, [])], judges
    )
    assert [stuffed[name] for name in ("has_entity", "repeats", "kept", "length")] == pytest.approx(
        [1, 1, 2 / 7, 5 / 7]
    )
    assert [lacking[name] for name in ("has_entity", "repeats", "kept", "garbled", "tone")] == [0, 0, 1, 0, 1]


def test_the_achieved_rate_leaves_out_the_entity_and_repairs():
    edits = [Edit(0, 1, "An", "grammar"), Edit(2, 7, "egg", "entity"), Edit(13, 23, "salt", "fill")]
    assert achieved_rate("A pizza with thin crust!", edits) == 2 / 4


def test_the_real_judges_tell_good_from_garbled_and_unrelated():
    text = "The pizza was hot and the crust was perfect."
    outputs = [
        "The sushi was fresh and the rice was perfect.",
        "Was the perfect of was tyre and the the.",
        "Bad sushi.",
    ]
    good, garbled, flipped = score_lines([ExchangeLine(text, "sushi", output, []) for output in outputs], Judges())
    assert (good["garbled"], garbled["garbled"], good["tone"], flipped["tone"]) == (0, 1, 1, 0)
    assert good["css"] > garbled["css"] + 0.2


@pytest.mark.parametrize("arguments", [([], []), (["a"], ["a", "b"]), ("ab", "ab")])
def test_lists_that_do_not_pair_are_refused(arguments):
    with pytest.raises(SmertiError, match="same length"):
        spa(*arguments)


@pytest.mark.parametrize("role", ["fluency", "tone"])
def test_a_model_of_the_wrong_kind_is_no_judge(judge_names, role):
    with pytest.raises(SmertiError, match="Can't load the model"):
        Judges(**judge_names | {role: judge_names["content"]}).load()


def test_the_registered_scorer(judges, judge_names):
    register_extensions()
    docs = list(spacy.blank("en").pipe(["The pizza was great.", "The pizza was bad.", "A car.", "No entity."]))
    docs[0]._.exchange = Exchange(docs[0], "ok", "soup", edits=[Edit(4, 9, "soup", "entity")])
    docs[1]._.exchange = Exchange(docs[1], "ok", "soup", edits=[Edit(14, 17, "good", "fill")])
    docs[2]._.exchange = Exchange(docs[2], "unsupported", "soup")
    scorer = spacy.registry.resolve({"s": {"@scorers": "spacy-smerti.ExchangeScorer.v1", **judge_names}})["s"]
    scores = scorer([Example(doc, doc) for doc in docs])
    outputs = ["The soup was great.", "The pizza was good."]
    parts = [0.5, slor(outputs, judges), css(["soup"] * 2, outputs, judges)]
    names = ["spa", "slor", "css", "stes", "achieved_rate", "scored", "unsupported"]
    assert numpy.allclose([scores[f"exchange_{name}"] for name in names], [*parts, stes(*parts), 0.125, 2, 1])
    assert scorer([])["exchange_stes"] is None
