import gc
import weakref

import pytest
import srsly

from spacy_smerti.core.collector import collector_paused


class Circle:
    def __init__(self):
        self.own = self


def test_nothing_is_collected_even_after_srsly_has_read():
    with collector_paused():
        srsly.msgpack_loads(srsly.msgpack_dumps({}))
        made = [weakref.ref(Circle()) for _ in range(10_000)]
        assert all(circle() for circle in made)
    gc.collect()
    assert not any(circle() for circle in made)


def test_the_pause_ends_with_an_error_too():
    before = gc.get_threshold()
    with pytest.raises(KeyError), collector_paused():
        raise KeyError
    assert gc.get_threshold() == before
