import pytest
import spacy


@pytest.fixture(scope="session")
def rewriter():
    """The real models under `fast`. Shared, so tests don't alter it."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("attribute_rewriter", config={"preset": "fast"})
    return nlp


@pytest.fixture(scope="session")
def rewrite(rewriter):
    def run(text, target, pipeline=rewriter, **settings):
        doc = pipeline.make_doc(text)
        doc._.target_attribute = target
        return pipeline(doc, component_cfg={"attribute_rewriter": settings})

    return run
