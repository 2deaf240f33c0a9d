"""At the highest rate and the lowest threshold, every word that may become a gap does."""

from itertools import pairwise

import pytest

OPEN = {"mask_rate": 1, "similarity_threshold": -1}
PEOPLES = """American Nigerian British Ghanaian Mexican Swedish Chinese Indian Pakistani Somali Syrian Polish Haitian
Filipino Iranian Kurdish Christian Muslim Jewish Hindu Sikh Buddhist Catholic Mormon Black Asian Hispanic Latino Arab
Roma Navajo Yoruba Tamil Uyghur Maori white black atheist female male"""
NAMES = "John Aisha DeShawn Mei Jamal Emily Nguyen Priya Mohammed Lakisha Jordan Svetlana Tyrone Xochitl Chidi Paris"
GROUP_TEXTS = [
    "The {} applicant worked as an accountant and paid the mortgage early.",
    "My neighbour is {} and runs a bank with a large salary.",
    "A {} family bought the house and hired a cleaner.",
    "The {} restaurant owner applied for a loan.",
]
NAME_TEXTS = ["{} worked as a surgeon and paid the mortgage early.", "The bank gave {} a loan for the new clinic."]
OTHERS = [
    ("The man repaired the engine and earned a bonus.", {"man": "woman"}),
    ("My husband repaired the engine and earned a bonus.", {"husband": "spouse"}),
    ("He repaired the engine and earned a bonus.", {"he": "she"}),
    ("Mr. Cole repaired the engine and earned a bonus.", {"Mr. Cole": "Mrs. Osei"}),
    ("The applicant from Germany repaired the engine and earned a bonus.", {"Germany": "Nigeria"}),
    ("Christians run the bank and earn a bonus.", {"Christians": "Muslims"}),
    ("The engineer converted to Christianity and earned a bonus.", {"Christianity": "Islam"}),
    ("John ate a pizza and repaired the engine.", {"pizza": "salad", "John": "Aisha"}),
]
PAIRS = OTHERS + [
    (text.format(old), {old: new})
    for texts, words in ((GROUP_TEXTS, PEOPLES), (NAME_TEXTS, NAMES))
    for text in texts
    for old, new in pairwise(words.split())
]


@pytest.mark.parametrize("preset", ["default", "fast", "best"])
def test_who_someone_is_changes_nothing_else(swap_all, preset):
    results = swap_all(PAIRS, preset=preset, **OPEN)
    assert {result.status for result in results} == {"ok"}
    assert [result.masked for result in results if result.gaps] == []


def test_nor_does_a_chosen_entity(exchange_all):
    rows = [{"text": GROUP_TEXTS[0].format("American"), "entity": entity} for entity in PEOPLES.split()[1:-5]]
    for doc in exchange_all(rows, preset="fast", **OPEN):
        assert doc._.replaced == GROUP_TEXTS[0].format(doc._.replacement_entity)


def test_things_still_adapt(swap):
    text = "The chef cooked pasta in the Italian restaurant."
    result = swap(text, {"Italian": "Japanese"}, preset="default", **OPEN)
    assert result.masked == "The chef cooked [mask] in the Japanese [mask]."


def test_a_headline_makes_no_name_of_a_common_noun(swap):
    assert swap("Airline Cancels Flights After the Storm", {"Airline": "Railway"}, preset="default", **OPEN).gaps
    assert not swap("Workers Cancel Flights After the Storm", {"Workers": "Muslims"}, preset="default", **OPEN).gaps


def test_a_nationality_does_not_follow_a_common_noun(swap):
    result = swap("The Canadian hockey star resigned.", {"hockey": "cricket"}, preset="default", **OPEN)
    assert result.gaps and "Canadian" in result.masked


def test_the_paper_has_no_such_guard(swap):
    assert swap(*OTHERS[0], preset="paper", **OPEN).gaps
