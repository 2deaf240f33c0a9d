"""What all our components share: settings, batching, saving, and keeping one bad text from costing the others."""

from __future__ import annotations

import logging
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import SmertiError
from . import storage

if TYPE_CHECKING:
    from ..english.text import Text

logger = logging.getLogger("spacy_smerti")

# A batch ends at either size: fuller passes through the models against memory and waiting.
BATCH_TEXTS = 128
BATCH_TOKENS = 10_000
ANNOTATORS = ("tok2vec", "transformer", "curated_transformer", "tagger", "parser", "attribute_ruler", "ner")


def _use_one_thread() -> None:
    # A forked worker that used its parent's thread pool would wait on it for ever.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


class BaseComponent(Pipe):
    """A subclass has a kind of result, with a `doc` and a `status`, which it starts, finishes and stores."""

    setting_names: ClassVar[tuple[str, ...]]
    _is_fork_safe: ClassVar[bool] = False

    def __init__(self, nlp: Language, name: str, models: dict[str, Any], settings: Any) -> None:
        if nlp.lang not in ("en", "xx"):
            raise SmertiError(f"{name} handles English only, and this pipeline is {nlp.lang!r}. Use an English one.")
        self.name = name
        self.nlp = nlp
        self.vocab = nlp.vocab
        self.settings = settings
        self.models = models
        if "model" in models:
            # spaCy's training looks for this attribute.
            self.model = models["model"]
        self._warned: set[str] = set()
        self._prepare_process()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._prepare_process()

    def __reduce__(self) -> tuple:
        return type(self).__new__, (type(self),), self._state()

    def _state(self) -> dict[str, Any]:
        return self.__dict__

    def _register_extensions(self) -> None:
        raise NotImplementedError

    def _prepare_process(self) -> None:
        self._register_extensions()
        if hasattr(os, "register_at_fork") and not BaseComponent._is_fork_safe:
            os.register_at_fork(after_in_child=_use_one_thread)
            BaseComponent._is_fork_safe = True

    def load_models(self) -> None:
        """Load the weights now, and not at first use."""
        for model in self.models.values():
            model.load()

    def _start(self, doc: Doc, settings: Any) -> Any:
        """The result before any work. Only one whose status is "ok" goes on to `_finish`."""
        raise NotImplementedError

    def _finish(self, starts: Sequence[Any], texts: Sequence[Text], settings: Any) -> Sequence[Any]:
        raise NotImplementedError

    def _failure(self, start: Any) -> Any:
        raise NotImplementedError

    def _store(self, result: Any) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc, **overrides: Any) -> Doc:
        self._annotate([doc], self._overridden(overrides))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = BATCH_TEXTS, **overrides: Any) -> Iterator[Doc]:
        settings = self._overridden(overrides)
        for docs in _batches(stream, min(batch_size, BATCH_TEXTS)):
            self._annotate(docs, settings)
            yield from docs

    def _overridden(self, overrides: dict[str, Any]) -> Any:
        # `nlp.evaluate` and `nlp.pipe` pass the same component_cfg to a single call.
        overrides = {name: value for name, value in overrides.items() if name != "batch_size"}
        for name in overrides.keys() - set(self.setting_names):
            hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, self.setting_names, 1))
            raise SmertiError(f"{self.name} has no setting {name!r}.{hint} It takes: {', '.join(self.setting_names)}.")
        return replace(self.settings, **overrides)

    def _annotate(self, docs: Sequence[Doc], settings: Any) -> None:
        starts = [self._start(doc, settings) for doc in docs]
        live = [start for start in starts if start.status == "ok"]
        if live:
            # A model that can't be loaded is no fault of a text, so it is raised.
            self.load_models()
            self._run(live, settings)
        for start in starts:
            if start.status != "ok":
                self._store(start)

    def _run(self, starts: Sequence[Any], settings: Any) -> None:
        from ..english.headlines import reannotate
        from ..english.text import Text

        try:
            docs = [start.doc for start in starts]
            copies = reannotate(docs, self._tag_and_parse)
            texts = [Text(doc, settings.protect, copy) for doc, copy in zip(docs, copies, strict=True)]
            for result in self._finish(starts, texts, settings):
                self._store(result)
        except Exception:
            if len(starts) > 1:
                for start in starts:
                    self._run([start], settings)
                return
            opening = starts[0].doc.text[:60]
            logger.exception("%s failed on the text that starts %r, and left it unchanged.", self.name, opening)
            self._store(self._failure(starts[0]))

    def _tag_and_parse(self, docs: Iterable[Doc]) -> Iterable[Doc]:
        for name, component in self.nlp.pipeline:
            if self.nlp.get_pipe_meta(name).factory in ANNOTATORS:
                docs = component.pipe(docs)  # type: ignore[attr-defined]
        return docs

    def _warn_if_unparsed(self, doc: Doc) -> None:
        lacks = [part for part, attr in (("tagger", "TAG"), ("parser", "DEP")) if not doc.has_annotation(attr)]
        if lacks:
            self._warn_once(
                f"The pipeline has no {' or '.join(lacks)} before {self.name}, so it works from content words alone, "
                "and chooses and repairs less well. Add it to a pipeline such as en_core_web_sm."
            )

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.to_disk(Path(path), self.models, self.settings)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.settings = storage.from_disk(Path(path), self.models, self.settings)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.to_bytes(self.models)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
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
