"""One thread at a time uses the models.

Their weights, tokenizers and caches are shared by every pipeline of a process, and while transformers loads a model it
changes torch's global state, so a lock for each would not do. A pass through a model uses all cores as it is.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock

MODEL_LOCK = RLock()

if hasattr(os, "register_at_fork"):
    # A child has only the thread that forked, so no other may be holding the lock, or be halfway through a cache.
    os.register_at_fork(
        before=MODEL_LOCK.acquire, after_in_parent=MODEL_LOCK.release, after_in_child=MODEL_LOCK.release
    )


@contextmanager
def models_released() -> Iterator[None]:
    """Let other threads use the models while this one waits, as on a server."""
    depth = 0
    with suppress(RuntimeError):
        while True:
            MODEL_LOCK.release()
            depth += 1
    try:
        yield
    finally:
        for _ in range(depth):
            MODEL_LOCK.acquire()
