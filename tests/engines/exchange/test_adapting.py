"""Masking and filling, with the real default models. The texts are model-written."""

import pytest

from spacy_smerti.engines.masked_lm import rivals
from spacy_smerti.lang.en.lexicon import NEGATIONS
from spacy_smerti.models.protocol import TrainableModel

REVIEW = "We ordered pizza with extra cheese and a thin crust, and the oven was next to our table in the dining room."


def masked_words(doc):
    return [doc.text[start:end] for start, end in doc._.exchange.gaps]


def fills(doc):
    return [edit.text for edit in doc._.exchange.edits if edit.kind == "fill"]


@pytest.mark.parametrize(
    ("text", "entity", "expected"),
    [
        ("The pizza was hot and the crust was perfect.", "sushi", "The sushi was hot and the rice was perfect."),
        ("It's sunny, so I need sunscreen.", "rainy", "It's rainy, so I need an umbrella."),
        ("We ordered pizza with extra cheese.", "sushi", "We ordered sushi with extra rice."),
        ("My sister plays the violin in an orchestra.", "trumpet", "My sister plays the trumpet in an orchestra."),
    ],
)
def test_context_follows_the_entity(exchange, text, entity, expected):
    assert exchange(text, entity)._.replaced == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("The food was terrible.", "The spicy food was terrible."), ("Food was awful.", "Spicy food was awful.")],
)
def test_an_adjective_goes_before_a_noun_sooner_than_replace_the_sentiment(exchange, text, expected):
    assert exchange(text, "spicy", mask_rate=0)._.replaced == expected


def test_the_author_of_a_book_becomes_someone_in_a_movie(exchange):
    assert fills(exchange("The book was great and the author is a genius.", "movie")) in (["director"], ["actor"])


def test_a_rival_fill_wins_where_the_whole_passage_is_more_about_the_entity(exchange, monkeypatch):
    text = "I read this book on the plane, and the author signed every chapter."
    assert "stove" in fills(exchange(text, "soup", "book", mask_rate=0.8))
    monkeypatch.setattr(rivals, "N_TRIALS", 0)
    assert "stove" not in fills(exchange(text, "soup", "book", mask_rate=0.8))


def test_unrelated_words_numbers_and_names_stay(exchange):
    doc = exchange("On Tuesday Anna paid $12 for pizza with extra cheese, and parking was easy.", "sushi")
    assert masked_words(doc) == ["cheese"]


@pytest.mark.parametrize("preset", ["default", "paper"])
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


def test_a_gap_may_take_several_words_or_a_word_of_several_subwords(nlp, exchange):
    assert any(" " in words for words in fills(exchange("The pizza came with tomato sauce.", "sushi", "pizza")))
    words = fills(exchange("The concert was loud and the band played for three hours.", "lecture"))
    assert max(map(len, nlp.get_pipe("smerti").model.weights.encode([f" {word}" for word in words]))) > 1


def test_variants_are_distinct_reproducible_and_run_out(exchange):
    first, again, other = (exchange(REVIEW, "sushi", n_variants=4, seed=seed)._.variants for seed in (1, 1, 2))
    assert len(set(first)) == 4
    assert first == again != other
    assert first[0] == other[0] == exchange(REVIEW, "sushi")._.replaced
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


@pytest.mark.parametrize("preset", ["default", "fast", "paper"])
def test_with_no_good_fill_the_old_words_stay(nlp, exchange, monkeypatch, preset):
    monkeypatch.setattr(nlp.get_pipe("smerti"), "model", Stubborn("stubborn"))
    doc = exchange(REVIEW, "sushi", "pizza", preset=preset)
    assert doc._.exchange.gaps
    assert doc._.replaced == REVIEW.replace("pizza", "sushi")


def test_a_capital_does_not_slip_an_obscenity_into_a_compound(nlp, exchange, monkeypatch):
    model = nlp.get_pipe("smerti").model
    guess = model.guess
    monkeypatch.setattr(
        model, "guess", lambda clozes: [[{"Shit": 0.0} | guesses for guesses in gaps] for gaps in guess(clozes)]
    )
    (words,) = fills(exchange("The pizza came with tomato sauce.", "sushi", "pizza"))
    assert "shit" not in words.lower()


def test_a_fill_never_drops_a_negation(exchange):
    doc = exchange("The pizza is not hot.", "soup", "pizza", mask_rate=1, similarity_threshold=-1.0, preset="paper")
    assert "is not hot" in masked_words(doc)
    assert sum(word in NEGATIONS for word in doc._.replaced.rstrip(".").split()) == 1
