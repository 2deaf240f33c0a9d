"""The pipeline that makes the augmenter's exchanges, and its memory of them.

`spacy train` builds its corpus twice, and reads it several times to initialise and once an epoch if it is streamed. So
the pipeline and the memory belong to the process, not to one augmenter.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import spacy

from ..core.edits import Edit
from ..core.errors import SmertiError
from ..jobs.driver import FIXED_SPANS, Driver
from ..jobs.loading import time_saved
from ..jobs.task_kinds import EXCHANGING, Order

# Memory against doing exchanges again: this holds about 250,000 results for short reviews.
MEMORY_BYTES = 64 * 2**20
# What Python spends on an entry besides its edits.
_ENTRY_BYTES = 150


class ExchangeCache:
    def __init__(self, pipeline: str) -> None:
        try:
            self._nlp = spacy.load(pipeline)
        except OSError as error:
            raise SmertiError(
                f"The augmenter can't load the pipeline {pipeline!r}. Install it (python -m spacy download "
                "en_core_web_sm), or set the augmenter's `pipeline` to an installed name or a folder."
            ) from error
        self._remembered: dict[bytes, bytes] = {}
        self._size = 0

    def edits_for(self, orders: Sequence[Order], settings: dict[str, Any]) -> list[list[Edit]]:
        """The edits for each order; none where no exchange could be made."""
        keys = [blake2b(ascii([order, settings]).encode(), digest_size=16).digest() for order in orders]
        results = {key: self._remembered[key] for key in keys if key in self._remembered}
        if new := {key: order for key, order in zip(keys, orders, strict=True) if key not in results}:
            protect = {**settings["protect"], "spans": [FIXED_SPANS]}
            driver = Driver(self._nlp, EXCHANGING, {**settings, "n_variants": 1, "protect": protect})
            for key, [outcome] in zip(new, driver(list(new.values())), strict=True):
                results[key] = json.dumps(outcome.edits if outcome.status == "ok" else []).encode()
                self._remember(key, results[key])
        return [[Edit(*edit) for edit in json.loads(results[key])] for key in keys]

    def _remember(self, key: bytes, edits: bytes) -> None:
        # The first results stay. Epochs go round in a circle, so dropping the oldest would drop each before its reuse.
        if self._size + len(edits) + _ENTRY_BYTES <= MEMORY_BYTES:
            self._remembered[key] = edits
            self._size += len(edits) + _ENTRY_BYTES


def shared_cache(pipeline: str) -> ExchangeCache:
    """The process's cache for a pipeline."""
    return _load(pipeline, time_saved(pipeline))


@lru_cache(maxsize=1)
def _load(pipeline: str, saved_at: int | None) -> ExchangeCache:
    return ExchangeCache(pipeline)
