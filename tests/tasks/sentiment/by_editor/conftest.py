import pytest
import spacy


@pytest.fixture(scope="package")
def reviews(nlp):
    """It shares the causal LM of the session's pipeline."""
    reviews = spacy.load("en_core_web_sm")
    reviews.add_pipe("attribute_rewriter", config={"min_score": 0})
    return reviews
