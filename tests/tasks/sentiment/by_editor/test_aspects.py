"""Flipping the opinions about one thing, with the real models."""

import json

import pytest
from spacy.tokens import DocBin

import spacy_smerti
from spacy_smerti import SmertiError
from spacy_smerti.cli import main
from spacy_smerti.core.candidates import Candidate, Request
from spacy_smerti.core.diffing import diff_edits
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts

MEAL = "The food was delicious. The waiter was friendly."


def rewrite(reviews, text, aspect, target="negative", **settings):
    config = {"target": target, "aspect": aspect, **settings}
    return reviews(text, component_cfg={"attribute_rewriter": config})._.rewrite


@pytest.mark.parametrize(
    ("text", "aspect", "gone", "kept"),
    [
        (MEAL, "food", "delicious", "The waiter was friendly."),
        (MEAL, "the service", "friendly", "The food was delicious."),
        ("Gorgeous screen. A charge lasts me all week. 5/5", "battery life", "all week", "Gorgeous screen."),
        ("The plot is gripping. Both leads are superb.", "the acting", "superb", "The plot is gripping."),
    ],
)
def test_only_that_aspect_flips(reviews, text, aspect, gone, kept):
    result = rewrite(reviews, text, aspect)
    assert gone not in result.text and kept in result.text and ("5/5" in result.text) == ("5/5" in text)
    assert result.aspect == aspect


def test_another_aspect_that_is_left_lowers_the_score_only_of_a_whole_flip(reviews):
    pipe = reviews.get_pipe("attribute_rewriter")
    texts, plan = read_texts([reviews(MEAL, disable=["attribute_rewriter"])]), pipe.plan(pipe.settings)
    requests = [Request(texts[0], Settings(aspect=aspect), "negative") for aspect in ("food", None)]
    candidate = Candidate(diff_edits(MEAL, MEAL.replace("delicious", "bland")))
    (of_aspect,), (of_whole,) = plan.judge.score(requests, [[candidate]] * 2, plan.models)
    assert of_aspect > 0.5 > of_whole


def test_the_conjunction_follows(reviews):
    new = rewrite(reviews, "The food was great but the service was slow.", "service", "positive").text
    assert new.startswith("The food was great and the service was ") and "slow" not in new


@pytest.mark.parametrize(
    ("aspect", "target", "status"), [("parking", "negative", "not_turned"), ("food", "positive", "already_target")]
)
def test_an_aspect_with_nothing_to_flip_leaves_the_text(reviews, aspect, target, status):
    result = rewrite(reviews, MEAL, aspect, target)
    assert (result.status, result.text) == (status, MEAL)


def test_protected_words_do_not_lower_the_score(reviews):
    result = rewrite(reviews, MEAL, None, protect={"words": ["The waiter was friendly."]})
    assert result.text.endswith("friendly.") and "delicious" not in result.text and result.score > 0.5


def test_a_docs_own_aspect_is_stored_and_its_overall_sentiment_is_not_guessed(reviews):
    doc = reviews.make_doc(MEAL)
    doc.cats = {"positive": 1.0, "negative": 0.0, "restaurant": 1.0}
    doc._.target_attribute, doc._.aspect = "negative", "food"
    (stored,) = DocBin().from_bytes(DocBin(store_user_data=True, docs=[reviews(doc)]).to_bytes()).get_docs(doc.vocab)
    assert (stored._.rewrite.aspect, stored._.rewritten) == ("food", rewrite(reviews, MEAL, "food").text)
    assert stored._.rewrite.to_doc().cats == {"restaurant": 1.0}


def test_each_row_has_its_own_aspect_unless_one_is_given_for_all(reviews):
    rows = [{"text": MEAL, "aspect": aspect} for aspect in ("food", "service", "")]

    def left(**settings):
        results = spacy_smerti.rewrite(rows, to="negative", nlp=reviews, **settings)
        return [("delicious" in row["rewritten"], "was friendly" in row["rewritten"]) for row in results]

    assert left() == [(False, True), (True, False), (False, False)]
    assert (left(aspect="food"), left(aspect="")) == ([(False, True)] * 3, [(False, False)] * 3)


def test_the_flag(reviews, capsys):
    assert main(["rewrite", MEAL, "--to", "negative", "--aspect", "food", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rewritten"] == rewrite(reviews, MEAL, "food").text


def test_an_engine_that_would_flip_everything_refuses_an_aspect_and_tense_ignores_it(reviews):
    with pytest.raises(SmertiError, match=r"aspect 'food'.*preset default or best"):
        rewrite(reviews, MEAL, "food", preset="fast")
    result = rewrite(reviews, MEAL, "food", "present", preset="fast")
    assert (result.text, result.aspect) == (MEAL.replace("was", "is"), None)
    with pytest.raises(SmertiError, match="aspect must be a word or a phrase"):
        rewrite(reviews, MEAL, ["food"])
