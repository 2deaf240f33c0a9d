import pytest
import spacy


@pytest.fixture(scope="session")
def tagging():
    return spacy.load("en_core_web_sm", exclude=["ner"])


@pytest.fixture
def baseline(tagging):
    """Gives a function that runs a text through a new baseline, and has the pipe as `.pipe`."""

    def make(factory, texts=None, **config):
        pipe = tagging.create_pipe(factory, config=config)
        if texts:
            pipe.fit(texts)

        def run(text, entity, mask_rate=0.4, instead_of=None):
            doc = tagging(text)
            doc._.replacement_entity, doc._.mask_rate, doc._.instead_of = entity, mask_rate, instead_of
            return pipe(doc)._.exchange

        run.pipe = pipe
        return run

    return make
