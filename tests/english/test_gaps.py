import pytest
import spacy

from spacy_smerti.core.edits import Edit, splice
from spacy_smerti.english.grammar.rewritable import with_fills
from spacy_smerti.english.grammar.visible_words import read_texts


@pytest.fixture(scope="module")
def read():
    nlp = spacy.load("en_core_web_sm")
    return lambda text: read_texts([nlp(text)])[0]


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("The noodles were soft.", "noodles", "rice", "The rice was soft."),
        ("This knife is dirty.", "knife", "chopsticks", "These chopsticks are dirty."),
        ("I need sunscreen.", "sunscreen", "umbrella", "I need an umbrella."),
        ("He fixed it with a hammer.", "hammer", "wood", "He fixed it with wood."),
    ],
)
def test_grammar_is_repaired_after_a_fill(read, text, old, new, expected):
    fill = Edit(text.index(old), text.index(old) + len(old), new, "fill")
    assert splice(text, with_fills(read(text), [], [fill])) == expected
