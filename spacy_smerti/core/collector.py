"""Keeping Python's garbage collector from reading torch and transformers over and over as they are imported."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        # This moves what was made into the oldest generation unread, where it can still be collected.
        gc.freeze()
        gc.unfreeze()
        gc.enable()
