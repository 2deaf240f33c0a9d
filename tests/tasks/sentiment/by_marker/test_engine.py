"""The untrained rewriter, with the real models."""

import pytest
import spacy

from spacy_smerti import Edit, SmertiError
from spacy_smerti.english.grammar.text import Text
from spacy_smerti.tasks.sentiment.by_marker.search import Search
from spacy_smerti.tasks.sentiment.by_marker.sentence import Change, Sentence
from spacy_smerti.tasks.sentiment.by_marker.site_filling import negations

REVIEW = (
    "We came here on Friday for my sister's birthday.  The room was beautiful, and our server, Anna, was attentive.\r\n"
    "I highly recommend it!"
)


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        (
            "The soup was cold and the waiter ignored us.",
            "positive",
            "The soup was hot and the waiter looked after us.",
        ),
        (
            "The soup was hot and the waiter looked after us.",
            "negative",
            "The soup was cold and the waiter ignored us.",
        ),
        ("I don't recommend this place at all.", "positive", "I recommend this place."),
        ("I highly recommend this place!", "negative", "I do not recommend this place!"),
        ("I didnt like the movie", "positive", "I liked the movie"),
        ("You won’t be disappointed.", "negative", "You will be disappointed."),
        ("it was n't good .", "positive", "it was good ."),
        ("She's an honest mechanic.", "negative", "She's a dishonest mechanic."),
        ("Not good.", "positive", "Good."),
        ("THE ROOM WAS DIRTY", "positive", "THE ROOM WAS CLEAN"),
        ("The bed was <b>comfortable</b> 😍", "negative", "The bed was <b>uncomfortable</b> 🙁"),
        ("The staff were polite but the room was dirty.", "positive", "The staff were polite and the room was clean."),
    ],
)
def test_the_markers_change_and_nothing_else(rewrite, text, target, expected):
    doc = rewrite(text, target)
    assert (doc._.rewritten, doc._.rewrite.status) == (expected, "ok")


def test_of_several_sentences_only_those_with_an_opinion_change(rewrite):
    doc = rewrite(REVIEW, "negative")
    assert doc._.rewritten.startswith("We came here on Friday for my sister's birthday.  The room was ")
    assert doc._.rewritten.endswith(".\r\nI do not recommend it!")
    assert not {"beautiful", "attentive"} & {token.text for token in doc._.rewrite.to_doc()}


@pytest.mark.parametrize(
    ("text", "target", "status"),
    [
        ("I love it.", "positive", "already_target"),
        ("The room was filthy.", "NEGATIVE", "already_target"),
        ("", "positive", "not_turned"),
        ("?! ...", "negative", "not_turned"),
    ],
)
def test_a_text_that_is_left_alone_says_why(rewrite, text, target, status):
    doc = rewrite(text, target)
    assert (doc._.rewritten, doc._.rewrite.status, doc._.rewrite.edits) == (text, status, [])


def test_protected_words_stay_even_if_that_means_failing(rewrite):
    doc = rewrite("Absolutely wonderful.", "negative", protect={"words": ["absolutely wonderful"]})
    assert (doc._.rewritten, doc._.rewrite.status) == ("Absolutely wonderful.", "not_turned")
    text = "The room was dirty and the staff were rude: https://awful.example/bad #terrible"
    assert rewrite(text, "positive")._.rewritten.endswith("https://awful.example/bad #terrible")


def test_a_negation_is_never_doubled(rewrite):
    assert "not never" not in rewrite("I have never had a better burger.", "negative")._.rewritten


def test_one_clause_is_not_both_negated_and_reworded(rewriter):
    text = Text(rewriter("It is a fine, admirable film and we will return.", disable=["attribute_rewriter"]))
    sentence = Sentence(text, text.doc[:], rewriter.get_pipe("attribute_rewriter").model.markers.toward(0, 1))
    (negation,) = negations(sentence, text.doc[5])
    inside, beyond = (Change((text.edit(text.doc[index], "other"),), 0) for index in (5, 10))
    assert negation.clashes(inside) and not negation.clashes(beyond)


def test_a_negation_and_an_opposite_never_cancel_out(rewriter):
    text = Text(rewriter("The food was really good.", disable=["attribute_rewriter"]))
    scores = rewriter.get_pipe("attribute_rewriter").model.markers.toward(0, 1)
    search = Search(Sentence(text, text.doc[:], scores), odds=-8)
    negation, opposite = (Change((Edit(*edit, "fill"),), 0) for edit in [(9, 12, "was not"), (20, 24, "bad")])
    search.base, search.options = search.hypothesis([opposite]), [[negation]]
    assert search.neighbours() == []
    search.base = search.hypothesis([])
    assert [candidate.reading for candidate in search.neighbours()] == ["The food was not really good."]


def test_an_unknown_target_lists_the_known_ones(rewrite):
    with pytest.raises(SmertiError, match=r"no target 'formal'\. Choose one of: negative, positive"):
        rewrite("Hello.", "formal")
    with pytest.raises(SmertiError, match="target must be a word"):
        rewrite("Hello.", 1)


def test_the_doc_wins_over_the_call_and_the_call_over_the_config():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("attribute_rewriter", config={"target": "positive"})
    call = {"attribute_rewriter": {"target": "negative"}}
    assert nlp("I love it.")._.rewrite.status == "already_target"
    assert nlp("I love it.", component_cfg=call)._.rewritten == "I hate it."
    doc = nlp.make_doc("I love it.")
    doc._.target_attribute = "positive"
    assert nlp(doc, component_cfg=call)._.rewrite.status == "already_target"


def test_a_blank_pipeline_works_and_each_lack_is_warned_of_once(rewrite):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_rewriter")
    with pytest.warns(UserWarning) as caught:
        statuses = [nlp(text)._.rewrite.status for text in ("Good.", "Bad.")]
        results = [rewrite(text, "positive", nlp)._.rewritten for text in ("The room was dirty.", "It isn't good.")]
    assert statuses == ["no_target", "no_target"]
    assert results == ["The room was clean.", "It is good."]
    assert ["no target" in str(warning.message) for warning in caught] == [True, False]


def test_the_new_doc_has_the_entities_and_the_new_category(rewriter):
    doc = rewriter.make_doc("The hotel in Paris was dirty.")
    doc.cats = {"POSITIVE": 0.0, "NEGATIVE": 1.0, "travel": 1.0}
    doc._.target_attribute = "positive"
    new = rewriter(doc)._.rewrite.to_doc()
    assert new.text == "The hotel in Paris was clean."
    assert new.cats == {"POSITIVE": 1.0, "NEGATIVE": 0.0, "travel": 1.0}
    assert [(ent.text, ent.label_) for ent in new.ents] == [("Paris", "GPE")]
    assert doc.cats["NEGATIVE"] == 1.0
