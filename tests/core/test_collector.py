import gc
import weakref

import pytest

from spacy_smerti.core.collector import collector_paused


class Circle:
    def __init__(self):
        self.own = self


def test_collection_goes_on_after_an_error_and_frees_what_was_made():
    with pytest.raises(KeyError), collector_paused():
        assert not gc.isenabled()
        made = weakref.ref(Circle())
        raise KeyError
    gc.collect()
    assert gc.isenabled() and made() is None


def test_a_collector_that_was_off_stays_off():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
