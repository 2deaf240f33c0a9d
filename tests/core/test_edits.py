import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_smerti.core.edits import Edit, Ranges, splice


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
