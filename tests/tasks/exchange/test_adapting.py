"""Masking and filling, with the real default models. The texts are model-written."""

import pytest

from spacy_smerti.english.words.lexicon import NEGATIONS
from spacy_smerti.models.editor import Editor
from spacy_smerti.models.protocol import TrainableModel

REVIEW = "We ordered pizza with extra cheese and a thin crust, and the oven was next to our table in the dining room."


def masked_words(doc):
    return [doc.text[start:end] for start, end in doc._.exchange.gaps]


def fills(doc):
    return [edit.text for edit in doc._.exchange.edits if edit.kind == "fill"]


@pytest.mark.parametrize(
    ("text", "entity", "expected"),
    [
        ("It's sunny, so I need sunscreen.", "rainy", "It's rainy, so I need an umbrella."),
        ("The office is in Ottawa, the capital of Canada.", "Norway", "The office is in Oslo, the capital of Norway."),
        ("A snake slithered across the path.", "rabbit", "A rabbit hopped across the path."),
        ("My feet stay warm in these slippers.", "mittens", "My hands stay warm in these mittens."),
        ("We booked a flight to Madrid.", "hotel", "We booked a hotel in Madrid."),
        ("My sister plays the violin in an orchestra.", "trumpet", "My sister plays the trumpet in an orchestra."),
        ("The cookies were too sweet.", "ice cream", "The ice cream was too sweet."),
    ],
)
def test_context_follows_the_entity_and_the_rest_stays(exchange, text, entity, expected):
    doc = exchange(text, entity)
    assert doc._.replaced == expected
    assert doc._.exchange.score > 0.4


@pytest.mark.parametrize(
    ("text", "entity", "wrong_slot"),
    [
        ("The pizza was cheap, and the waiter was quick.", "sushi", "waiter"),
        ("The waiter smiled and brought us a pizza.", "sushi", "waiter"),
        ("The nurse put the book on the shelf.", "magazine", "nurse"),
    ],
)
def test_the_score_falls_for_a_wrong_slot(exchange, text, entity, wrong_slot):
    assert exchange(text, entity, wrong_slot)._.exchange.score < 0.5 < exchange(text, entity)._.exchange.score


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize(
    ("text", "old", "entity", "expected"),
    [
        ("how much is left in checking", "checking", "savings", "how much is left in savings"),
        ("take ground beef off my list", "ground beef", "olive oil", "take olive oil off my list"),
        ("We have eaten here twice.", "eaten", "shop", "We have shopped here twice."),
        ("I walked to work.", "walked", "cycle", "I cycled to work."),
        ("I liked the pizzas.", "pizzas", "burger", "I liked the burgers."),
        ("The drink was not cold.", "drink", "cocktails", "The cocktails were not cold."),
    ],
)
def test_the_entity_stays_as_typed_only_where_that_reads_better(exchange, text, old, entity, expected, is_named):
    assert exchange(text, entity, old if is_named else None, mask_rate=0, min_score=0)._.replaced == expected


def test_the_score_falls_for_a_stale_word(exchange):
    stale = exchange("The dog barked at the door.", "cat", mask_rate=0)._.exchange
    fresh = exchange("The dog slept at the door.", "cat", mask_rate=0)._.exchange
    assert stale.score < 0.5 < fresh.score


def test_an_entity_with_no_place_gets_no_fills_and_is_declined(exchange):
    text = "Their friendship lasted for more than forty years."
    doc, declined = exchange(text, "screwdriver", min_score=0), exchange(text, "screwdriver")
    assert (doc._.exchange.status, fills(doc)) == ("ok", [])
    assert (declined._.exchange.status, declined._.replaced) == ("no_fit", text)
    assert declined._.exchange.suggestion == doc._.replaced
    assert declined._.exchange.score == doc._.exchange.score < 0.5


@pytest.mark.parametrize(
    ("text", "expected"),
    [("The food was terrible.", "The spicy food was terrible."), ("Food was awful.", "Spicy food was awful.")],
)
def test_an_adjective_goes_before_a_noun_sooner_than_replace_the_sentiment(exchange, text, expected):
    assert exchange(text, "spicy", mask_rate=0, min_score=0)._.replaced == expected


def test_unrelated_words_numbers_and_names_stay(exchange):
    doc = exchange("On Tuesday Anna paid $12 for pizza with extra cheese, and parking was easy.", "sushi")
    assert masked_words(doc) == ["cheese"]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_higher_rate_masks_more_and_never_beyond_itself(exchange, preset):
    rates = (0, 0.1, 0.4, 0.8)
    docs = [exchange(REVIEW, "guitar", "pizza", mask_rate=rate, preset=preset) for rate in rates]
    counts = [len(" ".join(masked_words(doc)).split()) for doc in docs]
    assert counts == sorted(counts)
    assert counts[0] == 0 < counts[1] < counts[3]
    assert all(count <= rate * (len(REVIEW.split()) - 1) for count, rate in zip(counts, rates, strict=True))


def test_only_the_paper_preset_masks_sentiment_words(exchange):
    text, settings = "The pizza was delicious, not awful!", {"mask_rate": 1, "similarity_threshold": -1.0}
    assert masked_words(exchange(text, "soup", "pizza", **settings)) == []
    assert masked_words(exchange(text, "soup", "pizza", preset="paper", **settings)) == [
        "The",
        "was delicious",
        "not awful",
    ]


def test_the_rate_is_a_ceiling_and_no_target(exchange):
    text = "The driver checked my ticket as I boarded the tram."
    assert exchange(text, "bus", mask_rate=1)._.replaced == text.replace("tram", "bus")
    assert len(masked_words(exchange(REVIEW, "sushi", mask_rate=0.05, min_score=0))) == 1


def test_a_fill_may_have_several_subwords(exchange):
    assert fills(exchange("At the zoo the pandas spend all day eating bamboo.", "koalas")) == ["eucalyptus"]


def test_variants_are_distinct_reproducible_and_run_out(exchange):
    first, again, other = (
        exchange(REVIEW, "sushi", n_variants=4, seed=seed, min_score=0)._.variants for seed in (1, 1, 2)
    )
    assert len(set(first)) == 4
    assert first == again != other
    assert first[0] == other[0] == exchange(REVIEW, "sushi", min_score=0)._.replaced
    assert exchange("I like pizza.", "sushi", n_variants=4)._.variants == ["I like sushi."]


class Stubborn(TrainableModel):
    """Wants to write what must never be written."""

    def load(self):
        pass

    def guess(self, clozes):
        return [
            [dict.fromkeys(["shit", "not", "pornography", "never"], -0.1) for _ in cloze.wanted] for cloze in clozes
        ]

    def score(self, placements):
        return [-99.0] * len(placements)


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_with_no_good_fill_the_old_words_stay(nlp, exchange, monkeypatch, preset):
    monkeypatch.setattr(nlp.get_pipe("smerti"), "model", Stubborn("stubborn"))
    doc = exchange(REVIEW, "sushi", "pizza", preset=preset)
    assert doc._.exchange.gaps
    assert doc._.replaced == REVIEW.replace("pizza", "sushi")


def test_a_trained_infiller_proposes_beside_the_editor_and_under_the_same_guards(nlp, exchange, monkeypatch):
    infiller, guesses = nlp.get_pipe("smerti").model, dict.fromkeys(["shit", "not", "twelve", "wasabi"], 0.0)
    monkeypatch.setattr(infiller, "guess", lambda clozes: [[guesses] for _ in clozes])
    monkeypatch.setattr(Editor, "write", lambda editor, blanks: [{} for _ in blanks])
    assert fills(exchange("The pizza came with extra mozzarella.", "sushi", "pizza")) == []
    monkeypatch.setattr(infiller, "is_stock", False)
    assert fills(exchange("The pizza came with extra mozzarella.", "sushi", "pizza")) == ["wasabi"]


def test_a_fill_never_drops_a_negation(exchange):
    doc = exchange("The pizza is not hot.", "soup", "pizza", mask_rate=1, similarity_threshold=-1.0, preset="paper")
    assert "is not hot" in masked_words(doc)
    assert sum(word in NEGATIONS for word in doc._.replaced.rstrip(".").split()) == 1
