import pytest


@pytest.fixture(scope="session")
def swap_all(tiny_nlp):
    """By default with rules alone: `fast` at rate 0 asks no model."""

    def run(pairs, pipeline=tiny_nlp, **settings):
        docs = [pipeline.make_doc(text) for text, _ in pairs]
        for doc, (_, swaps) in zip(docs, pairs, strict=True):
            doc._.swaps = swaps
        config = {"smerti": {"preset": "fast", "mask_rate": 0, **settings}}
        return [doc._.exchange for doc in pipeline.pipe(docs, component_cfg=config)]

    return run


@pytest.fixture(scope="session")
def swap(swap_all):
    return lambda text, swaps, **settings: swap_all([(text, swaps)], **settings)[0]
