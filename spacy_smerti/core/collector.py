"""Keeping Python's garbage collector from reading torch and transformers over and over as they are imported."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    # gc.disable() wouldn't last: srsly enables it again whenever it has read a model.
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        # This moves what was made into the oldest generation unread, where it can still be collected.
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
