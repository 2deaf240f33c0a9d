"""Examples worked out from the definition, on vectors small enough to reckon with."""

import numpy
import pytest
import srsly

from spacy_smerti import SmertiError

# The axes are Italian, Japanese, dish, starch, drink and other.
WORDS = {
    "pizza": ("noun", [1, 0, 1, 0, 0, 0]),
    "sushi": ("noun", [0, 1, 1, 0, 0, 0]),
    "crust": ("noun", [1, 0, 0, 1, 0, 0]),  # Its cosine with pizza is 0.5.
    "rice": ("noun", [0, 1, 0, 1, 0, 0]),
    "wine": ("noun", [1, 0, 0, 0, 2, 0]),  # 0.32
    "sake": ("noun", [0, 1, 0, 0, 2, 0]),
    "table": ("noun", [0.1, 0, 0, 0, 0, 1]),  # 0.07, under the first threshold
    "ate": ("verb", [0, 1, 1, 0, 0, 0.1]),  # Nearer to sushi than pizza is, but a verb. 0.5 with pizza.
}
PHRASES = {
    "deep dish pizza": WORDS["pizza"],
    "sushi roll": WORDS["sushi"],
    "thin crust": WORDS["crust"],
    "sticky rice": WORDS["rice"],
    "wine": ("noun", [1, 0, 0, 0, 3, 0]),  # 0.22: over the threshold for words, and under that for phrases
}
CORPUS = [
    f"{start} {food} {end}"
    for start in ("We ordered the", "They serve a fine", "I love this")
    for food in ("pizza", "sushi", "soup", "ice cream", "hot dog", "salad")
    for end in ("with wine.", "on Sundays.", "at the bar.")
]


@pytest.fixture
def w2v(baseline):
    def model(words, phrases):
        vectors = numpy.array([vector for _, vector in words.values()], dtype="float32")
        return {"kinds": {word: kind for word, (kind, _) in words.items()}, "vectors": vectors, "phrases": phrases}

    passes = [{"deep_dish": 9.0, "thin_crust": 9.0}, {"deep_dish+pizza": 9.0}]
    learnt = {"unigram": model(WORDS, []), "fourgram": model(PHRASES, passes)}
    run = baseline("w2v_stem")
    run.pipe.method.from_bytes(srsly.msgpack_dumps({"format": 1, "learnt": learnt}))
    return run


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        # Ten other words, so these rates allow 0, 1, 2 and 8 of them.
        (0, "The sushi, the crust and the wine are on the table."),
        (0.1, "The sushi, the rice and the wine are on the table."),
        (0.2, "The sushi, the rice and the sake are on the table."),
        (0.8, "The sushi, the rice and the sake are on the table."),
    ],
)
def test_the_threshold_rises_until_the_rate_is_met(w2v, rate, expected):
    assert w2v("The pizza, the crust and the wine are on the table.", "sushi", rate).text == expected


def test_the_original_has_the_part_of_speech_of_the_entity(w2v):
    exchange = w2v("Pizza is good, so we ate pizza.", "sushi", 0)
    assert exchange.text == "Sushi is good, so we ate sushi."
    assert [edit.kind for edit in exchange.edits] == ["entity", "entity"]
    assert w2v("We ate.", "sushi").text == "We sushi."


def test_a_phrase_uses_the_fourgram_model(w2v):
    exchange = w2v("The deep dish pizza has a thin crust, and wine helps.", "sushi roll", 0.8)
    assert exchange.text == "The sushi roll has a sticky rice, and wine helps."
    # The two words of a phrase count as two, and 0.1 of the eight others allows one.
    assert "thin crust" in w2v(exchange.doc.text, "sushi roll", 0.1).text


def test_unknown_words(w2v):
    assert [w2v("The pizza is hot.", entity).status for entity in ("ramen", "rice wine")] == ["unsupported"] * 2
    assert w2v("Nothing here is known.", "sushi").status == "no_candidate"


def test_fitting_is_repeatable_and_has_the_papers_shapes(baseline):
    first, second = baseline("w2v_stem", CORPUS), baseline("w2v_stem", CORPUS)
    assert first.pipe.to_bytes() == second.pipe.to_bytes()
    learnt = srsly.msgpack_loads(first.pipe.method.to_bytes())["learnt"]
    assert [learnt[name]["vectors"].shape[1] for name in ("unigram", "fourgram")] == [50, 10]
    assert {len(words.split()) for words in learnt["unigram"]["kinds"]} == {1}
    assert max(len(words.split()) for words in learnt["fourgram"]["kinds"]) == 4
    phrase = next(words for words in learnt["fourgram"]["kinds"] if " " in words)
    assert phrase in first("Then we ordered the soup.", phrase).text


def test_an_unfitted_or_damaged_baseline_is_refused(baseline):
    run = baseline("w2v_stem")
    with pytest.raises(SmertiError, match="has not been fitted"):
        run("The pizza is hot.", "sushi")
    with pytest.raises(SmertiError, match="no words"):
        run.pipe.fit(["", "?!"])
    with pytest.raises(SmertiError, match="damaged"):
        run.pipe.method.from_bytes(b"\x92\x01")
    with pytest.raises(SmertiError, match="Upgrade"):
        run.pipe.method.from_bytes(srsly.msgpack_dumps({"format": 2, "learnt": {}}))
