import pytest

from spacy_smerti.tasks.exchange.fast.sorts import describe_sorts


@pytest.mark.parametrize(
    ("entity", "own_sort", "related"),
    [("violin", "trumpet", "orchestra"), ("nurse", "plumbers", "hospital"), ("delivery van", "Bus", "parcel")],
)
def test_a_thing_of_the_same_sort_is_nearer_than_a_related_one(entity, own_sort, related):
    assert describe_sorts(own_sort, entity)["kinship"] > describe_sorts(related, entity)["kinship"]


def test_a_wider_word_is_told_from_a_narrower_one():
    assert describe_sorts("vehicle", "truck")["is_wider"] and not describe_sorts("truck", "vehicle")["is_wider"]


@pytest.mark.parametrize("word", ["xqzt", "", "2008", "U.S."])
def test_an_unlisted_word_has_no_kinship(word):
    assert describe_sorts(word, "truck") == {"is_unsorted": 1, "kinship": 0, "is_wider": 0}
