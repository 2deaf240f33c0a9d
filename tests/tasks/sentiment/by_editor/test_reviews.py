"""The default rewriter, with the real models."""

import pytest

from spacy_smerti.core.candidates import Candidate, Request
from spacy_smerti.core.diffing import diff_edits
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.models.editor import Editor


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
    assert result.text in [f"★★★★★ The lobby was {word}:) 5 stars" for word in ("clean", "spotless")]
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


@pytest.mark.parametrize(
    "written",
    [" Ann paid $90 on Friday and the stew was lovely", " Bob paid $9 on Monday and the stew was lovely", " lovely"],
)
def test_names_prices_and_dates_stay_whatever_the_editor_writes(reviews, monkeypatch, written):
    monkeypatch.setattr("spacy_smerti.tasks.sentiment.by_editor.flip_engine.START_COPIED", 2)
    monkeypatch.setattr(Editor, "write", lambda editor, blanks: [{written: -1.0} for _ in blanks])
    result = rewrite(reviews, "Then Ann paid $9 on Friday and the stew was awful.", "positive")
    assert all(fact in result.text for fact in ("Ann", "$9 ", "Friday"))
    assert result.text.endswith("lovely.") == ("stew" in written)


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
    request, plan = Request(source, Settings(), "positive"), pipe.plan(pipe.settings)
    ((best, *others),) = plan.judge.score([request], [candidates], plan.models)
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
    pipe.plan(pipe.settings).models["writer"].weights.forget()
    alone = rewrite(reviews, texts[1], "positive")
    assert alone.edits == together[1][0] and alone.score == pytest.approx(together[1][1], abs=0.002)
