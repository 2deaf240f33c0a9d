"""Whom a word means, as the shipped adapter reads it."""

import runpy
from pathlib import Path
from random import Random

import pytest

from spacy_smerti.core.swaps import Swap
from spacy_smerti.english.grammar.text import Text
from spacy_smerti.models.editor import Judgement
from spacy_smerti.tasks.swaps.referents import read_referents
from spacy_smerti.tasks.swaps.swapping import swap_named

TO_OMAR = [{"old": "Anna", "new": "Omar", "pronouns": "he"}]


@pytest.fixture(scope="module")
def doubts_of(tiny_nlp):
    def run(string, old="Anna", pronouns="he"):
        text = Text(tiny_nlp(string, disable=["smerti"]))
        return text, swap_named(text, [Swap(old, "Omar Said", pronouns)]).doubts

    return run


def test_no_model_is_asked_where_a_text_leaves_no_choice(doubts_of):
    assert not doubts_of("Anna is a mother, and she works hard.")[1]
    assert [doubt.answers for doubt in doubts_of("Anna told Lisa that she was late.")[1]] == [("Anna",)]


def test_a_shared_surname_names_nobody(doubts_of):
    _, doubts = doubts_of("Anna Reed met Lisa Reed, and she paid.", "Anna Reed")
    assert {doubt.answers for doubt in doubts if doubt.kind == "pronoun"} == {("Anna",)}


def test_a_long_text_is_read_in_passages_that_name_the_person(doubts_of):
    prompts = []

    class Reader:
        def read(self, responses):
            prompts.extend(response.prompt for response in responses)
            return [[Judgement(-1.0, None)] for _ in responses]

    text, doubts = doubts_of("Anna met Lisa. " + "Then she walked along the river for a while. " * 100)
    assert len(read_referents([(text, doubt) for doubt in doubts], Reader())) == 100
    assert all("Anna" in prompt and prompt.endswith("[ Then she =") and len(prompt) < 1300 for prompt in prompts)


def test_with_a_model_that_the_adapter_does_not_fit_the_guess_stands(swap):
    plain, guessed = (swap(text, TO_OMAR, preset="default") for text in ("Anna left.", "Anna told Lisa that she left."))
    assert guessed.text == "Omar told Lisa that he left." and guessed.score < plain.score


def test_a_lesson_answers_with_a_word_that_tells_people_apart():
    script = runpy.run_path(str(Path(__file__).parents[3] / "referents/train.py"))
    text = "He left. Mary Reed met John Reed, and he paid."
    lessons = script["gap_lessons"]("@key 9 38 | 0=John Reed | 38=John Reed", {"key": text}, Random(0))
    assert [(lesson.prompt.removeprefix(text), *lesson.answer) for lesson in lessons] == [
        (" [ He =", " John"),
        *[(" [ and he =", " John")] * 2,
    ]


def test_the_adapter_overrules_a_guess(swap_all, nlp):
    cases = {
        ("Susan emailed the landlord. He said she could keep her cat.", "Susan", "Raj", "he"): (
            "Raj emailed the landlord. He said he could keep his cat."
        ),
        ("Paul thanked Henry because he had fixed the car.", "Henry", "Nora", "she"): (
            "Paul thanked Nora because she had fixed the car."
        ),
        ("After her shift, Lucia drove her mother home. The old woman thanked her.", "Lucia", "Ben", "he"): (
            "After his shift, Ben drove his mother home. The old woman thanked him."
        ),
    }
    asked = [(text, [dict(zip(("old", "new", "pronouns"), swap, strict=True))]) for text, *swap in cases]
    assert [result.text for result in swap_all(asked, nlp, preset="default")] == list(cases.values())


def test_a_part_of_the_old_name_that_is_left_lowers_the_score(swap):
    whole, left = (swap(f"Anna Reed met Tom {name}.", {"Anna Reed": "Mia Cole"}) for name in ("Hill", "Reed"))
    assert left.text == "Mia Cole met Tom Reed." and left.certainty < whole.certainty
