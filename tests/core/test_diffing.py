import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_smerti.core.diffing import diff_edits
from spacy_smerti.core.edits import splice
from spacy_smerti.core.tokens import TOKEN


@pytest.mark.parametrize(
    ("text", "new_text", "expected"),
    [
        ("The  hot\tpizza , please", "the cold pizza, please", "The  cold\tpizza , please"),
        ("It was not good.", "It was good.", "It was good."),
        ("It was good enough.", "It was good.", "It was good."),
        ("It was good.", "It was very good, thanks.", "It was very good, thanks."),
        ("good", "very good", "very good"),
        ("Sadly, it broke", "it broke", "it broke"),
        ("hot,good", "hot and good", "hot and good"),
        ("a well-known dish", "a well known dish", "a well known dish"),
        ("", "Hello there", "Hello there"),
        ("Hello there", "", ""),
    ],
)
def test_the_words_change_and_the_inputs_own_case_and_spacing_stay(text, new_text, expected):
    assert splice(text, diff_edits(text, new_text)) == expected


def test_neighbours_are_edits_of_their_own_kind_or_else_one_edit():
    def kind_of(words):
        return "entity" if "soup" in words else "fill"

    texts = "The hot pizza came", "The cold soup came"
    assert diff_edits(*texts, kind_of) == [(4, 7, "cold", "fill"), (8, 13, "soup", "entity")]
    assert diff_edits(*texts, kind_of, word_for_word=False) == [(4, 13, "cold soup", "entity")]


texts = st.lists(st.sampled_from(["a", "B", "süß", "雨", ",", "(", ".", " ", " ", " ", "\n"]), max_size=14).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=1000)
@given(texts, texts, st.booleans())
def test_the_edits_give_any_text_the_words_of_any_other(text, new_text, word_for_word):
    result = splice(text, diff_edits(text, new_text, word_for_word=word_for_word))
    assert TOKEN.findall(result.lower()) == TOKEN.findall(new_text.lower())
