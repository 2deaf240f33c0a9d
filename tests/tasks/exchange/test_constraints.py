import pytest
import spacy

from spacy_smerti.tasks.exchange.constraints import may_replace


@pytest.mark.parametrize(
    ("word", "is_allowed"),
    [("rice", True), ("never", False), ("twelve", False), ("shit", False), ("masterpiece", False)],
)
def test_a_fill_brings_no_negation_number_obscenity_or_verdict(word, is_allowed):
    assert may_replace(spacy.blank("en")("crust")[:], word) == is_allowed
