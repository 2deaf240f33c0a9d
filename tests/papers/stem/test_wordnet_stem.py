"""Examples worked out from the definition. Path similarity is 1 / (1 + steps between the first synsets).

Steps from dog: wolf 2, cat 4, lion 5, horse 7, car 12, idea 13, pizza 13. From lion: cat 3, wolf 5, car 18, idea 19.
From walk: run 3, any adjective 3, eat 4, drink 4, man 9. From eat: drink 2, run 5. From sing: whisper 3, run 9.
"""

import nltk
import pytest

from spacy_smerti import Edit, SmertiError

CORPUS = [
    "The dog chased a lion.",
    "My dog ate the cold pizza.",
    "A horse stood in the field.",
    "We walk with a red man and then we eat.",
    "They sing loudly.",
    "I met Obama and a senator.",
]
TEXT = "The wolf saw a cat, two horses, the car and the idea."


def test_nouns_near_the_entity_become_the_nearest_of_its_pool(baseline):
    # The pool is dog and lion: pizza is too far (1/14), and horse shares no line with dog.
    nwn = baseline("nwn_stem", CORPUS)
    # MINsim 0.075 lies between car (1/13) and idea (1/14). A plural is never replaced.
    assert nwn(TEXT, "dog", 0.2).text == "The dog saw a lion, two horses, the dog and the idea."
    assert nwn(TEXT, "dog", 0.4).text == "The dog saw a lion, two horses, the dog and the dog."


def test_edits_keep_case_and_spacing(baseline):
    exchange = baseline("nwn_stem", CORPUS)("THE  WOLF SAW A\tCAT 🐈", "dog")
    assert exchange.edits == [Edit(5, 9, "DOG", "entity"), Edit(16, 19, "LION", "fill")]
    assert (exchange.doc._.replaced, exchange.original.text) == ("THE  DOG SAW A\tLION 🐈", "WOLF")


def test_protected_words_stay(baseline):
    nwn = baseline("nwn_stem", CORPUS, protect={"words": ["cat"]})
    assert nwn("The wolf saw a cat.", "dog").text == "The dog saw a cat."


def test_a_verb_brings_verbs_and_adjectives(baseline):
    gwn = baseline("gwn_stem", CORPUS)
    # The pools are walk and eat, red, and no noun: man is at 0.1, which is not above it.
    assert gwn("We run and drink with a blue wolf.", "walk", 0.2).text == "We walk and eat with a red wolf."
    # Run is at 0.1 from sing, so it takes the higher rate to replace it.
    assert gwn("We run and they whisper.", "sing", 0.2).text == "We run and they sing."
    assert gwn("We run and they whisper.", "sing", 0.4).text == "We sing and they sing."


def test_gwn_equals_nwn_on_nouns(baseline):
    nwn, gwn = baseline("nwn_stem", CORPUS), baseline("gwn_stem", CORPUS)
    changed = 0
    for entity in ("dog", "lion", "pizza", "horse", "man", "senator"):
        for text in (*CORPUS, TEXT, "We run and drink with a blue wolf."):
            for rate in (0.2, 0.4):
                first, second = nwn(text, entity, rate), gwn(text, entity, rate)
                assert (first.edits, first.status) == (second.edits, second.status)
                changed += bool(first.edits)
    assert changed > 40


def test_morphy_finds_an_inflected_entity(baseline):
    assert baseline("nwn_stem", ["The dogs barked."])("The wolf slept.", "dogs").text == "The dogs slept."


def test_a_name_takes_its_title(baseline):
    assert baseline("nwn_stem", CORPUS)("The president spoke.", "Obama").status == "unsupported"
    nwn = baseline("nwn_stem", CORPUS, stand_ins={"Obama": "president"})
    assert nwn("The president spoke.", "Obama").text == "The Obama spoke."


@pytest.mark.parametrize(
    ("factory", "entity", "options"),
    [
        ("nwn_stem", "walk", {}),
        ("gwn_stem", "red", {}),
        ("gwn_stem", "cold pizza", {}),
        ("gwn_stem", "zorblat", {}),
        ("gwn_stem", "giraffe", {}),
        ("nwn_stem", "dog", {"mask_rate": 0.6}),
        ("gwn_stem", "dog", {"mask_rate": 0}),
        ("nwn_stem", "dog", {"instead_of": "cat"}),
    ],
)
def test_what_it_cannot_take_gets_a_status(baseline, factory, entity, options):
    exchange = baseline(factory, CORPUS)(TEXT, entity, **options)
    assert (exchange.status, exchange.text) == ("unsupported", TEXT)


@pytest.mark.parametrize("text", ["", "It was very good.", "The lion slept."])
def test_a_text_with_nothing_to_change(baseline, text):
    assert baseline("nwn_stem", CORPUS)(text, "dog").status == "no_candidate"


def test_missing_wordnet_says_how_to_get_it(baseline, monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(SmertiError, match=r"python -m nltk\.downloader wordnet"):
        baseline("nwn_stem", CORPUS)
