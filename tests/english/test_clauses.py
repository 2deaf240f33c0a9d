"""Negating a clause, affirming it, and changing its tense."""

import pytest

from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.cues import is_negator, read_cues
from spacy_smerti.english.grammar.negation import with_negation, without_negation
from spacy_smerti.english.grammar.seams import mend_seams
from spacy_smerti.english.grammar.sentences import MAX_TOKENS, short_sentences
from spacy_smerti.english.grammar.text import Text
from spacy_smerti.english.grammar.verb_forms import other_tenses
from spacy_smerti.english.words.lexicon import is_offensive
from spacy_smerti.english.words.opposites import senses


@pytest.fixture(scope="module")
def read(nlp):
    return lambda string: Text(nlp(string, disable=["smerti"]))


def word(text, spelling):
    return next(token for token in text.doc if token.text == spelling)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It doesn't work.", "It works."),
        ("They did not offer any help.", "They offered some help."),
        ("She didn't greet or seat us.", "She did greet or seat us."),
        ("I won't ever come back.", "I will come back."),
        ("i ca n't recommend it at all .", "i can recommend it ."),
        ("Don't go there!", "Go there!"),
        ("It's not clean.", "It's clean."),
        ("THEY AREN'T HELPFUL", "THEY ARE HELPFUL"),
        ("They never answer.", "They always answer."),
        ("No one cared.", "Everyone cared."),
        ("There was no elevator.", "There was an elevator."),
        ("Not worth it.", "Worth it."),
    ],
)
def test_a_negation_is_dropped(read, before, after):
    text = read(before)
    negator = next(token for token in text.doc if is_negator(token.lower_) or token.lower_.endswith("n't"))
    assert splice(before, mend_seams(text, next(without_negation(text, text.doc[:], negator)))) == after


@pytest.mark.parametrize(
    ("before", "about", "after"),
    [
        ("She likes it.", "likes", "She does not like it."),
        ("We went back.", "went", "We did not go back."),
        ("It's worth it.", "worth", "It's not worth it."),
        ("I can recommend it.", "recommend", "I cannot recommend it."),
        ("We will definitely return.", "return", "We will not return."),
        ("They always deliver.", "deliver", "They never deliver."),
        ("Very tidy.", "tidy", "Not very tidy."),
    ],
)
def test_a_negation_is_added(read, before, about, after):
    text = read(before)
    assert splice(before, mend_seams(text, next(with_negation(text, text.doc[:], word(text, about))))) == after


@pytest.mark.parametrize(
    ("string", "verb", "forms"),
    [
        ("I was there.", "was", ["am", "will be"]),
        ("The dogs barked.", "barked", ["bark", "will bark"]),
        ("Ann and Bo were there.", "were", ["are", "will be"]),
        ("She sat down and waited.", "waited", ["waits", "will wait"]),
        ("There was a queue.", "was", ["is", "will be"]),
        ("He doesn't mind.", "does", ["did"]),
        ("They're here.", "'re", ["were", "will be"]),
        ("I want to go.", "go", []),
    ],
)
def test_other_tenses_agree_with_the_subject(read, string, verb, forms):
    text = read(string)
    assert other_tenses(text, word(text, verb)) == forms


@pytest.mark.parametrize(
    ("string", "features"),
    [
        ("It isn't good, just cheap", "it|is|not|!good|just|cheap"),
        ("not only good but top notch", "only|good|but|top notch"),
        ("Couldn’t be better", "could|be|better"),
        ("never looked after", "never|!looked after"),
    ],
)
def test_cues_know_phrases_and_the_reach_of_a_negation(string, features):
    assert "|".join(cue.feature for cue in read_cues(string)) == features


def test_opposites_are_inflected_and_never_obscene():
    assert ("VBD", "looked after") in {(sense.tag, sense.opposites[0]) for sense in senses()["ignored"]}
    assert senses()["cleanest"][0].opposites[0] == "dirtiest"
    assert {word for sense in senses()["worse"] for word in sense.opposites} == {"better"}
    written = {part for found in senses().values() for s in found for words in s.opposites for part in words.split()}
    assert len(written) > 300 and not any(map(is_offensive, written))


def test_sentences_are_bounded_and_lose_no_word(read):
    text = read("Good.\n\n  Really good! " + "and it went on, " * 40 + "... ?")
    sentences = short_sentences(text)
    assert [sentence.text for sentence in sentences[:2]] == ["Good.", "Really good!"]
    assert max(map(len, sentences)) <= MAX_TOKENS
    assert sum(token.is_alpha for sentence in sentences for token in sentence) == 3 + 4 * 40
