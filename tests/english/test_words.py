import pytest

from spacy_smerti.english.words.articles import indefinite_article
from spacy_smerti.english.words.inflection import inflect, is_plural
from spacy_smerti.english.words.lexicon import is_offensive
from spacy_smerti.english.words.readings import read_entity

AN = ["apple", "hour", "honest man", "umbrella", "MRI", "x-ray", "8-ball", "11th", "$80 bill", "éclair", "iPhone"]
AN += ["unimportant", "uninvited", "onerous", "SUV", "HDMI cable", "1800s house", "EGG", "usher", "upper"]
A = ["uniform", "euro", "one-off", "user", "house", "$5 bill", "NASA probe", "USB stick", "110 film", "SOUP", "utensil"]


@pytest.mark.parametrize(("words", "article"), [(words, "an") for words in AN] + [(words, "a") for words in A])
def test_article_goes_by_sound(words, article):
    assert indefinite_article(words) == article


@pytest.mark.parametrize(
    ("lemma", "tag", "form"),
    [
        ("mouse", "NNS", "mice"),
        ("person", "NNS", "people"),
        ("fish", "NNS", "fish"),
        ("iPhone", "NNS", "iPhones"),
        ("DVD", "NNS", "DVDs"),
        ("buy", "VBN", "bought"),
        ("spicy", "JJR", "spicier"),
        ("digital", "JJS", "most digital"),
    ],
)
def test_inflect(lemma, tag, form):
    assert inflect(lemma, tag) == form


def test_plurals_are_told_from_words_that_end_in_s():
    nouns = ["noodles", "people", "mice", "apps", "news", "bus", "Paris", "McDonald's", "series", "soup"]
    assert [noun for noun in nouns if is_plural(noun)] == ["noodles", "people", "mice", "apps"]


@pytest.mark.parametrize(
    ("entity", "kind", "determiner", "head"),
    [
        ("pizza", "noun", "", "pizza"),
        ("rainy", "adjective", "", "rainy"),
        ("explain", "verb", "", "explain"),
        ("slowly", "adverbial", "", "slowly"),
        ("the wine list", "noun", "the ", "list"),
        ("a cup of tea", "noun", "a ", "cup"),
        ("two hours", "noun", "two ", "hours"),
        ("sleeping bag", "noun", "", "bag"),
        ("frozen yogurt", "noun", "", "yogurt"),
        ("watched a film", "verb", "", "watched"),
        ("plug in", "verb", "", "plug"),
        ("a little bland", "adjective", "", "bland"),
        ("on Tuesday", "adverbial", "", "Tuesday"),
    ],
)
def test_likeliest_reading(entity, kind, determiner, head):
    reading = read_entity(entity)[0]
    assert (reading.kind, reading.determiner, reading.head) == (kind, determiner, head)
    assert reading.determiner + reading.before + reading.head + reading.after == entity


def test_offensive_words_are_known_in_their_inflected_forms():
    words = ["shit", "bitches", "retards", "pornographic", "class", "scunthorpe", "rice"]
    assert [word for word in words if is_offensive(word)] == words[:4]


def test_everyday_words_with_a_rude_sense_may_be_written():
    words = ["pot", "rum", "organ", "screw", "knob", "ugly", "stupid", "strips", "lens", "assess", "sexton", "niggle"]
    assert [word for word in words if is_offensive(word)] == []
    assert all(map(is_offensive, ["asshole", "dickheads", "cocks", "pissed", "faggots", "niggers", "wetback"]))
