"""The default rewriter, with the real models."""

import pytest
import spacy

from spacy_smerti.core.candidates import Candidate, Request
from spacy_smerti.core.diffing import diff_edits
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.tasks.sentiment.by_clause import wordings as proposing
from spacy_smerti.tasks.sentiment.by_clause.clause_opinions import remarks_of
from spacy_smerti.tasks.sentiment.by_clause.flips import FlipJudge


@pytest.fixture(scope="module")
def reviews(nlp):
    """It shares the causal LM of the session's pipeline."""
    reviews = spacy.load("en_core_web_sm")
    reviews.add_pipe("attribute_rewriter", config={"min_score": 0})
    return reviews


def rewrite(reviews, text, target, **settings):
    return reviews(text, component_cfg={"attribute_rewriter": {"target": target, **settings}})._.rewrite


def test_every_clause_with_the_old_opinion_flips_and_the_facts_stay(reviews):
    result = rewrite(reviews, "I bought it in June. The hose leaks and the nozzle snapped. 2/10.", "positive")
    assert result.status == "ok" and result.text.startswith("I bought it in June. The hose ")
    assert "hose leaks" not in result.text and "nozzle snapped" not in result.text and "nozzle" in result.text
    assert result.text.endswith(". 9/10.")


def test_a_title_and_protected_words_stay(reviews):
    text = "Great Expectations is a great film with a lovely score."
    new = rewrite(reviews, text, "negative", protect={"words": ["lovely score"]}).text
    assert new.startswith("Great Expectations is") and "is a great film" not in new and "lovely score" in new


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_protected_sentence_and_code_are_untouched(reviews, preset):
    text = "The soup was cold. Greatly disappointed.\n```\nbad = get_bad()\n```"
    result = rewrite(reviews, text, "positive", preset=preset, protect={"words": ["Greatly disappointed."]})
    assert result.text.endswith(text.removeprefix("The soup was cold"))
    assert preset == "fast" or result.text.startswith("The soup was hot.")


def test_stars_and_emoticons_flip_with_the_words(reviews):
    result = rewrite(reviews, "★☆☆☆☆ The lobby was dirty:( -5 stars", "positive")
    assert result.text == "★★★★★ The lobby was clean:) 5 stars"
    assert rewrite(reviews, "It was dirty :( 2/5", "positive", preset="fast").text == "It was clean :) 4/5"


def test_a_plain_opposite_is_not_barred_as_an_obscenity(reviews):
    assert rewrite(reviews, "The food was great and the lobby was beautiful.", "negative").text.endswith("was ugly.")


def test_a_contrast_goes_with_the_clause_that_made_it(reviews):
    new = rewrite(reviews, "The room was lovely, but the staff were rude.", "positive").text
    assert new.startswith("The room was lovely, and the staff were ") and "rude" not in new


@pytest.mark.parametrize(
    ("text", "status"),
    [("The lecture is on Wednesday in room 4.", "not_turned"), ("What a wonderful meal!", "already_target")],
)
def test_a_text_with_nothing_to_flip_is_unchanged(reviews, text, status):
    result = rewrite(reviews, text, "positive")
    assert (result.status, result.text, result.score) == (status, text, None)


@pytest.mark.parametrize(
    "text", ["The parcel arrived on Tuesday.", "We shared a pizza and a salad.", "Our guide met us at the station."]
)
def test_a_plain_fact_is_not_denied(reviews, text):
    result = rewrite(reviews, text, "negative")
    assert (result.status, result.text) == ("not_turned", text)


def test_what_the_writer_leaves_out_stays(reviews, monkeypatch):
    monkeypatch.setattr(proposing, "other_lines", lambda model, queries: [[" The stew was delicious."]])
    pipe = reviews.get_pipe("attribute_rewriter")
    (source,) = read_texts([reviews("Back home the stew was awful.", disable=["attribute_rewriter"])])
    models = pipe.plan(pipe.settings).models
    ((flip,),) = proposing.by_writer(remarks_of(Request(source, Settings(), "positive"), models), models)
    assert flip.reading == "Back home the stew was delicious."


def test_the_score_falls_for_a_leftover_clause_a_rating_and_a_changed_fact(reviews):
    text = "We came on Friday. The soup was cold. The waiter was rude. 1/5. :( ★☆☆☆☆"
    right = "We came on Friday. The soup was hot. The waiter was friendly. 5/5. :) ★★★★★"
    faults = [
        ("friendly", "rude"),
        ("5/5", "1/5"),
        ("5/5", "2/5"),
        (":)", ":("),
        ("★★★★★", "★☆☆☆☆"),
        ("Friday", "Monday"),
    ]
    wrong = [right.replace(*pair) for pair in faults]
    pipe = reviews.get_pipe("attribute_rewriter")
    (source,) = read_texts([reviews(text, disable=["attribute_rewriter"])])
    candidates = [Candidate(diff_edits(text, new)) for new in (right, *wrong)]
    request, models = Request(source, Settings(), "positive"), pipe.plan(pipe.settings).models
    ((best, *others),) = FlipJudge().score([request], [candidates], models)
    assert best > 0.5 and max(others) < 0.1


def test_min_score_declines_a_rewrite_and_scores_fast(reviews):
    text = "The waiter was rude."
    score = rewrite(reviews, text, "positive").score
    declined = rewrite(reviews, text, "positive", min_score=1.0)
    assert (declined.status, declined.text, declined.score) == ("no_fit", text, score)
    assert rewrite(reviews, text, "positive", preset="fast").score is None
    assert rewrite(reviews, text, "positive", preset="fast", min_score=0.1).score > 0.5


def test_a_text_gives_the_same_result_in_a_batch(reviews):
    texts = ["The straps broke.", "It smells bad and it stains."]
    config = {"attribute_rewriter": {"target": "positive"}}
    together = [(doc._.rewrite.edits, doc._.rewrite.score) for doc in reviews.pipe(texts, component_cfg=config)]
    pipe = reviews.get_pipe("attribute_rewriter")
    pipe.plan(pipe.settings).models["judge"].weights.forget()
    alone = rewrite(reviews, texts[1], "positive")
    assert alone.edits == together[1][0] and alone.score == pytest.approx(together[1][1], abs=0.002)
