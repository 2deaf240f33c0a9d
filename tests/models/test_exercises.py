from random import Random

from spacy_smerti.english.words.strings import tidy
from spacy_smerti.models.exercises import Masking

TEXT = "The soup wasn't hot, but our waiter brought warm bread, fresh butter and two glasses of cold white wine today."


def draw(masking, text=TEXT, times=200):
    draws = Random(0)
    return masking.draw((text, draws) for _ in range(times))


def test_pieces_and_answers_make_up_the_text():
    for pieces, answers in draw(Masking()):
        assert "".join(piece + answer for piece, answer in zip(pieces, [*answers, ""], strict=True)) == TEXT


def test_15_30_or_45_percent_of_words_are_masked_and_no_punctuation():
    exercises = draw(Masking())
    assert {len(" ".join(answers).split()) for _, answers in exercises} == {3, 6, 9}
    assert not any(set(answer) & set(",.") for _, answers in exercises for answer in answers)


def test_neighbouring_masks_merge():
    assert draw(Masking(rates=[1]), "one two, three", 1)[0] == (["", ", ", ""], ["one two", "three"])
    assert draw(Masking(rates=[1], merge=False), "one two", 1)[0] == (["", " ", ""], ["one", "two"])


def test_content_only_spares_function_words_and_numbers():
    (exercise,) = draw(Masking(rates=[1], content_only=True), "The soup wasn't in 2 bowls.", 1)
    assert exercise.answers == ["soup", "bowls"]


def test_a_text_with_nothing_to_hide_gives_no_exercise():
    assert draw(Masking(), "?! ...") == draw(Masking(), "") == draw(Masking(content_only=True), "it is") == []


def test_tokenised_text_gets_ordinary_spacing():
    assert tidy("great  food , did n't wait .") == "great food, didn't wait."
