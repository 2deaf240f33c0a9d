"""The pipeline that makes the augmenter's exchanges, and its memory of them.

`spacy train` builds its corpus twice, and reads it several times to initialise and once an epoch if it is streamed. So
the pipeline and the memory belong to the process, not to one augmenter.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.tokens import Doc

from ..core.edits import Edit, Offsets
from ..core.errors import SmertiError
from ..core.results import Exchange
from ..pipeline.component import Component

# Memory against doing exchanges again: this holds about 250,000 results for short reviews.
MEMORY_BYTES = 64 * 2**20
# What Python spends on an entry besides its edits.
_ENTRY_BYTES = 150
_FIXED = "spacy_smerti.fixed"


class Order(NamedTuple):
    """Everything but the pipeline that decides an exchange."""

    text: str
    entity: str
    instead_of: str | None
    fixed: Sequence[Offsets]
    settings: dict[str, Any]


class Exchanger:
    def __init__(self, pipeline: str) -> None:
        try:
            self._nlp = spacy.load(pipeline)
        except OSError as error:
            raise SmertiError(
                f"The augmenter can't load the pipeline {pipeline!r}. Install it (python -m spacy download "
                "en_core_web_sm), or set the augmenter's `pipeline` to an installed name or a folder."
            ) from error
        if not any(isinstance(pipe, Component) and pipe.kind.result is Exchange for _, pipe in self._nlp.pipeline):
            self._nlp.add_pipe("smerti")
        self._remembered: dict[bytes, bytes] = {}
        self._size = 0

    def edits_for(self, orders: Sequence[Order]) -> list[list[Edit]]:
        """The edits for each of some orders that share their settings; none where no exchange could be made."""
        keys = [blake2b(json.dumps(order).encode(), digest_size=16).digest() for order in orders]
        results = {key: self._remembered[key] for key in keys if key in self._remembered}
        if new := {key: order for key, order in zip(keys, orders, strict=True) if key not in results}:
            docs = self._nlp.pipe(map(self._request, new.values()), component_cfg=self._config(orders[0].settings))
            for key, doc in zip(new, docs, strict=True):
                exchange = doc._.exchange
                results[key] = json.dumps(exchange.edits if exchange and exchange.status == "ok" else []).encode()
                self._remember(key, results[key])
        return [[Edit(*edit) for edit in json.loads(results[key])] for key in keys]

    def _remember(self, key: bytes, edits: bytes) -> None:
        # The first results stay. Epochs go round in a circle, so dropping the oldest would drop each before its reuse.
        if self._size + len(edits) + _ENTRY_BYTES <= MEMORY_BYTES:
            self._remembered[key] = edits
            self._size += len(edits) + _ENTRY_BYTES

    def _request(self, order: Order) -> Doc:
        # A Doc of the pipeline's own: the gold one has other tokens, and must not be tagged.
        doc = self._nlp.make_doc(order.text)
        doc._.replacement_entity, doc._.instead_of = order.entity, order.instead_of
        spans = (doc.char_span(*offsets, alignment_mode="expand") for offsets in order.fixed)
        doc.spans[_FIXED] = [span for span in spans if span is not None]
        return doc

    def _config(self, settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
        settings = {**settings, "n_variants": 1, "protect": {**settings["protect"], "spans": [_FIXED]}}
        return {
            name: {setting: value for setting, value in settings.items() if setting in pipe.setting_names}
            for name, pipe in self._nlp.pipeline
            if isinstance(pipe, Component) and pipe.kind.result is Exchange
        }


def shared_exchanger(pipeline: str) -> Exchanger:
    """The process's exchanger for a pipeline. One that was saved again since is loaded again."""
    config = Path(pipeline, "config.cfg")
    return _load(pipeline, config.stat().st_mtime_ns if config.is_file() else None)


@lru_cache(maxsize=1)
def _load(pipeline: str, saved_at: int | None) -> Exchanger:
    return Exchanger(pipeline)
