"""One `nlp`, called from many threads at once, as in a web server."""

import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
import spacy

from spacy_smerti.core.locking import MODEL_LOCK, models_released
from spacy_smerti.models import prefix_tree, space

TEXTS = [
    "The pizza was great and the crust was perfect.",
    "I loved this book, and the author signed it.",
    "Mayor Opens New Bridge After Long Delay",
    "My car has a loud engine and worn tires.",
    "The wolf saw a cat.",
    "Our waiter brought cold soup.",
    "A wonderful hotel with a huge pool.",
    "The quokka nibbled a rambutan.",
]
ENGINES = [
    *(f"smerti {variant}" for variant in ("default", "best", "fast", "paper", "transformer", "rnn")),
    "steps",
    *(f"attribute_rewriter {variant}" for variant in ("default", "best", "fast", "gru")),
    *("nwn_stem", "gwn_stem", "w2v_stem"),
]


@pytest.fixture(scope="module")
def english():
    return spacy.load("en_core_web_sm")


@pytest.fixture
def tagging(english):
    def make():
        nlp = spacy.blank("en", vocab=english.vocab)
        for name in english.pipe_names:
            nlp.add_pipe(name, source=english)
        return nlp

    return make


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("engine", ENGINES)
def test_eight_threads_on_a_cold_pipeline_give_the_results_of_one(
    cold_pipeline, tagging, outcome, engine, monkeypatch, frequent_switches
):
    # So that what is remembered is evicted all the time.
    monkeypatch.setattr(space, "MAX_REMEMBERED", 0)
    monkeypatch.setattr(prefix_tree, "CAPACITY", 1024)
    nlp, start = cold_pipeline(engine, tagging()), Barrier(len(TEXTS))

    def call(text):
        start.wait()
        return nlp(text) if len(text) % 2 else next(nlp.pipe([text]))

    with ThreadPoolExecutor(len(TEXTS)) as threads:
        together = [outcome(doc) for doc in threads.map(call, TEXTS)]
    assert together == [outcome(nlp(text)) for text in TEXTS]


def test_a_thread_that_waits_lets_another_use_the_models():
    has_run = Event()

    def use_models():
        with MODEL_LOCK:
            has_run.set()

    with ThreadPoolExecutor(1) as other, MODEL_LOCK, MODEL_LOCK:
        other.submit(use_models)
        assert not has_run.wait(0.05)
        with models_released():
            assert has_run.wait(300)
        assert not other.submit(MODEL_LOCK.acquire, blocking=False).result()
