"""What the four components share: settings, batching, and keeping one bad text from costing the others."""

from __future__ import annotations

import logging
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import SmertiError
from ..extensions import get_exchange, register_extensions, requested_settings, set_exchange
from ..results import Exchange
from ..settings import Settings
from . import storage

if TYPE_CHECKING:
    from ..exchange.request import Request
    from ..exchange.space import WordSpace

logger = logging.getLogger("spacy_smerti")

# A batch ends at either size: fuller passes through the models against memory and waiting.
BATCH_TEXTS = 128
BATCH_TOKENS = 10_000
ANNOTATORS = ("tok2vec", "transformer", "curated_transformer", "tagger", "parser", "attribute_ruler", "ner")


def _use_one_thread() -> None:
    # A forked worker that used its parent's thread pool would wait on it for ever.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


class Component(Pipe):
    setting_names: ClassVar[tuple[str, ...]]
    # Whether it starts an exchange, or carries on with the one on the Doc.
    chooses_entity: ClassVar[bool] = False
    _is_fork_safe: ClassVar[bool] = False

    def __init__(self, nlp: Language, name: str, models: dict[str, Any], **settings: Any) -> None:
        if nlp.lang not in ("en", "xx"):
            raise SmertiError(f"{name} handles English only, and this pipeline is {nlp.lang!r}. Use an English one.")
        self.name = name
        self.nlp = nlp
        self.vocab = nlp.vocab
        self.settings = Settings(**settings)
        self.models = models
        if "model" in models:
            # spaCy's training looks for this attribute.
            self.model = models["model"]
        self._warned: set[str] = set()
        self._space: WordSpace | None = None
        self._prepare_process()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._prepare_process()

    def __reduce__(self) -> tuple:
        return type(self).__new__, (type(self),), {**self.__dict__, "_space": None}

    @staticmethod
    def _prepare_process() -> None:
        register_extensions()
        if hasattr(os, "register_at_fork") and not Component._is_fork_safe:
            os.register_at_fork(after_in_child=_use_one_thread)
            Component._is_fork_safe = True

    def load_models(self) -> None:
        """Load the weights now, and not at first use."""
        for model in self.models.values():
            model.load()

    def _word_space(self) -> WordSpace:
        from ..exchange.space import space_of

        # Held here, because a space lives only as long as some component uses it.
        self._space = space_of(self.models["encoder"])
        return self._space

    def process(self, requests: Sequence[Request]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc, **overrides: Any) -> Doc:
        self._annotate([doc], self._overridden(overrides))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = BATCH_TEXTS, **overrides: Any) -> Iterator[Doc]:
        settings = self._overridden(overrides)
        for docs in _batches(stream, min(batch_size, BATCH_TEXTS)):
            self._annotate(docs, settings)
            yield from docs

    def _overridden(self, overrides: dict[str, Any]) -> Settings:
        # `nlp.evaluate` and `nlp.pipe` pass the same component_cfg to a single call.
        overrides = {name: value for name, value in overrides.items() if name != "batch_size"}
        for name in overrides.keys() - set(self.setting_names):
            hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, self.setting_names, 1))
            raise SmertiError(f"{self.name} has no setting {name!r}.{hint} It takes: {', '.join(self.setting_names)}.")
        return replace(self.settings, **overrides)

    def _annotate(self, docs: Sequence[Doc], settings: Settings) -> None:
        started = [(doc, self._start(doc, settings)) for doc in docs]
        live = [exchange for _, exchange in started if exchange.status == "ok"]
        if live:
            # A model that can't be loaded is no fault of a text, so it is raised.
            self.load_models()
            self._run(live, settings)
        for doc, exchange in started:
            if exchange.status != "ok":
                set_exchange(doc, exchange)

    def _start(self, doc: Doc, settings: Settings) -> Exchange:
        if not self.chooses_entity:
            exchange = get_exchange(doc)
            if exchange is None:
                self._warn_once(f"{self.name} found no exchange to carry on with. Add entity_replacer before it.")
            return exchange or Exchange(doc, "no_entity")
        entity = " ".join(str(requested_settings(doc).get("entity") or settings.entity or "").split())
        if not entity:
            self._warn_once(
                f"{self.name} was given no replacement entity, so the text is unchanged. "
                'Set doc._.replacement_entity, or add the pipe with config={"entity": ...}.'
            )
            return Exchange(doc, "no_entity")
        lacks = [part for part, attr in (("tagger", "TAG"), ("parser", "DEP")) if not doc.has_annotation(attr)]
        if lacks:
            self._warn_once(
                f"The pipeline has no {' or '.join(lacks)} before {self.name}, so it works from content words alone, "
                "and chooses and repairs less well. Add it to a pipeline such as en_core_web_sm."
            )
        return Exchange(doc, "ok", entity)

    def _run(self, exchanges: Sequence[Exchange], settings: Settings) -> None:
        from ..english.headlines import reannotate
        from ..english.text import Text
        from ..exchange.request import Request

        try:
            annotated = reannotate([start.doc for start in exchanges], self._tag_and_parse)
            requests = [
                Request(
                    Text(start.doc, settings.protect, copy), replace(settings, **requested_settings(start.doc)), start
                )
                for start, copy in zip(exchanges, annotated, strict=True)
            ]
            self.process(requests)
            for request in requests:
                set_exchange(request.exchange.doc, request.exchange)
        except Exception:
            if len(exchanges) > 1:
                for exchange in exchanges:
                    self._run([exchange], settings)
                return
            doc = exchanges[0].doc
            logger.exception("%s failed on the text that starts %r, and left it unchanged.", self.name, doc.text[:60])
            set_exchange(doc, Exchange(doc, "error", exchanges[0].entity))

    def _tag_and_parse(self, docs: Iterable[Doc]) -> Iterable[Doc]:
        for name, component in self.nlp.pipeline:
            if self.nlp.get_pipe_meta(name).factory in ANNOTATORS:
                docs = component.pipe(docs)  # type: ignore[attr-defined]
        return docs

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.to_disk(Path(path), self.models, self.settings)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        self.settings = storage.from_disk(Path(path), self.models, self.settings)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.to_bytes(self.models)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Component:
        storage.from_bytes(data, self.models)
        return self


def _batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= size or tokens >= BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
