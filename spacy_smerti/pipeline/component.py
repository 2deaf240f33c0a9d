"""The one component behind every factory: it makes requests, has an engine and a judge answer them, and stores that."""

import logging
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..core.alignment.gold import watch_gold
from ..core.candidates import Candidate, Request
from ..core.errors import BackendError, SmertiError
from ..core.extensions import requested_settings
from ..core.locking import MODEL_LOCK
from ..core.results import Result
from ..core.settings import LANGUAGES, Settings
from ..core.swaps import read_swaps
from ..core.targets import joined
from ..models.devices import raise_if_device_failed
from . import storage
from .kinds import ResultKind
from .migration import migrate
from .parsing import parser_for, tag_and_parse
from .plans import CAUSAL_BLOCKS, Plan, Planner
from .saved_servers import distrust_server

if TYPE_CHECKING:
    from ..english.grammar.text import Text

logger = logging.getLogger("spacy_smerti")

# A batch ends at either size: fuller passes through the models against memory and waiting.
BATCH_TEXTS = 128
BATCH_TOKENS = 10_000
# Each step builds on what the causal LM has read for the last, so a batch has to fit in what that remembers.
READ_TOKENS = 1600


def _use_one_thread() -> None:
    # A forked worker that used its parent's thread pool would wait on it for ever.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def _log_error(name: str, pipe: Pipe, docs: Sequence[Doc], error: Exception) -> None:
    logger.error(
        "%s failed on the text that starts %r, and left it unchanged.", name, docs[0].text[:60], exc_info=error
    )


class Component(Pipe):
    _is_fork_safe: ClassVar[bool] = False

    def __init__(
        self,
        nlp: Language,
        name: str,
        kind: ResultKind,
        planner: Planner,
        models: dict[str, Any],
        settings: dict[str, Any],
    ) -> None:
        if nlp.lang not in LANGUAGES:
            raise SmertiError(f"{name} handles English only, and this pipeline is {nlp.lang!r}. Use an English one.")
        if name == "vocab":
            # spaCy would skip `from_disk` for it, and so the check of its server.
            raise SmertiError('spaCy keeps the name "vocab" for its own use. Give the component another.')
        self.nlp, self.name, self.vocab = nlp, name, nlp.vocab
        self.models = models
        self.setting_names = tuple(settings)
        self.settings = Settings(**settings)
        self.kind, self._planner = kind, planner
        self._warned: set[str] = set()
        self._prepare_process()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._prepare_process()

    def __reduce__(self) -> tuple:
        return type(self).__new__, (type(self),), self.__dict__

    def _prepare_process(self) -> None:
        self.kind.register_extensions()
        watch_gold()
        if hasattr(os, "register_at_fork") and not Component._is_fork_safe:
            os.register_at_fork(after_in_child=_use_one_thread)
            Component._is_fork_safe = True

    def plan(self, settings: Settings) -> Plan:
        with MODEL_LOCK:
            return self._planner(settings, self.models)

    def load_models(self, **overrides: Any) -> None:
        """Load the weights now, and not at first use."""
        with MODEL_LOCK:
            self._loaded(self._overridden(overrides))

    def _loaded(self, settings: Settings) -> Plan:
        plan = self.plan(settings)
        for name in plan.needs:
            plan.models[name].load()
        return plan

    def __call__(self, doc: Doc, **overrides: Any) -> Doc:
        self.set_annotations([doc], self.predict([doc], **overrides))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = BATCH_TEXTS, **overrides: Any) -> Iterator[Doc]:
        plan = self.plan(self._overridden(overrides))
        # A server is the slower of the two, and needs many requests at once.
        is_read = not set(CAUSAL_BLOCKS).isdisjoint(plan.needs) and not plan.server
        for docs in _batches(stream, min(batch_size, BATCH_TEXTS), READ_TOKENS if is_read else BATCH_TOKENS):
            self.set_annotations(docs, self.predict(docs, **overrides))
            yield from docs

    def predict(self, docs: Iterable[Doc], **overrides: Any) -> list[Result]:
        """The result for each `Doc`, which stays as it is."""
        settings = self._overridden(overrides)
        # Before the lock is taken, as reading them may run other components.
        docs = list(docs)
        with MODEL_LOCK:
            starts = [self._start_or_handle(doc, settings) for doc in docs]
            live = [start for start in starts if start.status == "ok"]
            # A model that can't be loaded is no fault of a text, so it is raised.
            finished = iter(self._finish_each(live, settings, self._loaded(settings)) if live else ())
        return [next(finished) if start.status == "ok" else start for start in starts]

    def set_annotations(self, docs: Iterable[Doc], results: Iterable[Result]) -> None:
        for doc, result in zip(docs, results, strict=True):
            self.kind.store(doc, result)

    def _overridden(self, overrides: dict[str, Any]) -> Settings:
        # `nlp.evaluate` and `nlp.pipe` pass the same component_cfg to a single call.
        overrides = {name: value for name, value in overrides.items() if name != "batch_size"}
        for name in overrides.keys() - set(self.setting_names):
            hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, self.setting_names, 1))
            raise SmertiError(f"{self.name} has no setting {name!r}.{hint} It takes: {', '.join(self.setting_names)}.")
        return self.settings.updated(overrides)

    def _settings_for(self, doc: Doc, settings: Settings) -> Settings:
        own = requested_settings(doc, self.kind.requests)
        return settings.updated(own) if own else settings

    def _start_or_handle(self, doc: Doc, settings: Settings) -> Result:
        """A bad request is raised, unless the user has set a handler."""
        try:
            return self._start(doc, settings)
        except SmertiError as error:
            if not hasattr(self, "error_handler"):
                raise
            self.error_handler(self.name, self, [doc], error)
            return self.kind.result(doc, "error")

    def _start(self, doc: Doc, settings: Settings) -> Result:
        """The result before any work. Only one whose status is "ok" goes on to the engine."""
        from ..english.grammar.foreign import is_foreign

        if self.kind.resume:
            if (earlier := self.kind.resume(doc)) is None:
                self._warn_once(f"{self.name} found no exchange to carry on with. Add entity_replacer before it.")
            return earlier or self.kind.result(doc, "no_entity")
        extension, setting = next(iter(self.kind.requests.items()))
        goal = " ".join((joined(getattr(self._settings_for(doc, settings), setting)) or "").split())
        swaps = read_swaps(requested_settings(doc, self.kind.requests).get("swaps", ()))
        if not (goal or swaps or settings.glossary):
            self._warn_once(
                f"{self.name} was given no {self.kind.goal_name}, so the text is unchanged. "
                f'Set doc._.{extension}, or add the pipe with config={{"{setting}": ...}}.'
            )
            return self.kind.result(doc, f"no_{setting}")
        if is_foreign(doc.text):
            return self.kind.result(doc, "unsupported", swaps[0].new if swaps else goal)
        lacks = [part for part, attr in (("tagger", "TAG"), ("parser", "DEP")) if not doc.has_annotation(attr)]
        if lacks:
            self._warn_once(
                f"The pipeline has no {' or '.join(lacks)} before {self.name}, so it works from content words alone, "
                "and chooses and repairs less well. Add it to a pipeline such as en_core_web_sm."
            )
        return self.kind.result(doc, "ok", swaps[0].new, swaps=swaps) if swaps else self.kind.result(doc, "ok", goal)

    def _finish_each(self, starts: Sequence[Result], settings: Settings, plan: Plan) -> list[Result]:
        """One bad text costs only that text, and a batch that the device has no room for is tried text by text."""
        try:
            return self._finish(starts, settings, plan)
        except BackendError:
            raise
        except Exception as error:
            if len(starts) == 1:
                raise_if_device_failed(error)
                self._report(starts[0].doc, error)
                return [self.kind.result(starts[0].doc, "error", starts[0].goal)]
        return [result for start in starts for result in self._finish_each([start], settings, plan)]

    def _report(self, doc: Doc, error: Exception) -> None:
        # spaCy's default handler would raise, so ours stands in until the user sets one.
        getattr(self, "error_handler", _log_error)(self.name, self, [doc], error)

    def _finish(self, starts: Sequence[Result], settings: Settings, plan: Plan) -> list[Result]:
        texts = self._read([start.doc for start in starts], settings.protect)
        if not settings.glossary:
            return self._answer(starts, texts, settings, plan)
        from ..tasks.swaps.glossary import with_terms

        pairs: list[tuple[Any, Text]] = list(zip(starts, texts, strict=True))
        pairs = [(start if start.goal else with_terms(start, text, settings.glossary), text) for start, text in pairs]
        live = [pair for pair in pairs if pair[0].status == "ok"]
        answers = iter(self._answer([s for s, _ in live], [t for _, t in live], settings, plan) if live else ())
        return [next(answers) if start.status == "ok" else start for start, _ in pairs]

    def _answer(self, starts: Sequence[Result], texts: Sequence["Text"], settings: Settings, plan: Plan) -> list[Any]:
        from ..tasks.ranking import Variant, select

        requests = [
            Request(text, self._settings_for(start.doc, settings), start.goal or "", start.as_candidate())
            for start, text in zip(starts, texts, strict=True)
        ]
        selected = select(requests, plan.engine.propose(requests, plan.models), plan.judge, plan.models)
        for start, variants in zip(starts, selected, strict=True):
            if variants and (cause := variants[0].candidate.cause) and variants[0].candidate.status == "error":
                self._report(start.doc, SmertiError(cause))
        declined = [Variant(Candidate(status=self.kind.declined))]
        return [self.kind.finish(start, variants or declined) for start, variants in zip(starts, selected, strict=True)]

    def _read(self, docs: Sequence[Doc], protect: Any = None) -> list["Text"]:
        from ..english.grammar.visible_words import read_texts

        nlp = parser_for(docs, self.nlp)
        return read_texts(docs, protect, partial(tag_and_parse, nlp), nlp.make_doc)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def _stored(self, exclude: Iterable[str]) -> dict[str, Any]:
        plan = self.plan(self.settings)
        left_out = {*exclude, *(name for name in CAUSAL_BLOCKS if name not in plan.needs)}
        return {name: model for name, model in plan.models.items() if name not in left_out}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.to_disk(Path(path), self._stored(exclude), self.settings)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        distrust_server(self.models, self.name, Path(path))
        return self._restore(storage.from_disk(Path(path)), exclude)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.to_bytes(self._stored(exclude))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        distrust_server(self.models, self.name)
        return self._restore(storage.from_bytes(data), exclude)

    def _restore(self, saved: storage.Saved, exclude: Iterable[str]) -> Self:
        self.settings = saved.as_typed(self.settings)
        migrate(self, saved.manifest)
        # Whether a causal LM is used may depend on the other models: a rewriter's labels decide it.
        for is_causal in (False, True):
            saved.load_into({k: v for k, v in self._stored(exclude).items() if (k in CAUSAL_BLOCKS) == is_causal})
        return self


def _batches(docs: Iterable[Doc], size: int, most_tokens: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= size or tokens >= most_tokens:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
