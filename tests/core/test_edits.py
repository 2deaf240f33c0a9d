import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_smerti.core.edits import Edit, Ranges, compose, splice


def test_splice_replaces_inserts_and_deletes():
    edits = [Edit(0, 2, "", "grammar"), Edit(2, 2, "hot ", "grammar"), Edit(2, 5, "soup", "entity")]
    assert splice("a pie\r\n", edits) == "hot soup\r\n"


@pytest.mark.parametrize("ranges", [[(0, 3), (2, 4)], [(3, 4), (0, 1)], [(4, 9)], [(2, 1)]])
def test_splice_refuses_edits_that_would_lose_text(ranges):
    with pytest.raises(ValueError, match="overlaps"):
        splice("a pie", [Edit(start, end, "x", "fill") for start, end in ranges])


stretches = st.tuples(st.integers(0, 20), st.integers(1, 5)).map(lambda pair: (pair[0], sum(pair)))


@settings(derandomize=True, database=None)
@given(st.lists(stretches), stretches)
def test_ranges_agree_with_a_plain_search(ranges, asked):
    assert Ranges(ranges).overlaps(*asked) == any(start < asked[1] and asked[0] < end for start, end in ranges)


def some_edits(data, text):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=8)))
    stretches = zip(cuts[::2], cuts[1::2], strict=False)
    return sorted(Edit(*where, data.draw(st.text("XY ", max_size=3)), "grammar") for where in stretches)


@settings(derandomize=True, database=None, max_examples=300)
@given(st.data())
def test_composed_edits_do_what_the_two_rounds_do(data):
    text = "abcdefghijkl"
    first = some_edits(data, text)
    second = some_edits(data, splice(text, first))
    assert splice(text, sorted(compose(text, first, second))) == splice(splice(text, first), second)


def test_composing_merges_only_edits_that_meet():
    first = [Edit(2, 6, "dislike", "fill"), Edit(18, 21, "cold", "fill")]
    second = [Edit(2, 9, "disliked", "grammar"), Edit(18, 20, "was", "grammar")]
    expected = [Edit(2, 6, "disliked", "fill"), Edit(15, 17, "was", "grammar"), first[1]]
    assert compose("I like tea, it is hot", first, second) == expected


def test_ranges_follow_edits():
    moved = Ranges([(2, 4), (6, 8)]).after([Edit(2, 2, "xx", "fill"), Edit(4, 4, "y", "fill"), Edit(5, 6, "", "fill")])
    assert [n for n in range(12) if moved.overlaps(n, n + 1)] == [4, 5, 8, 9]
