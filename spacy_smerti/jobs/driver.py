"""Running a batch of orders through a loaded pipeline: for a command, an evaluation or the augmenter."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..core.alignment.gold import GOLD_KEY
from ..core.categories import NamedCategories
from ..core.edits import Ranges
from ..core.errors import SmertiError
from ..core.results import Exchange, Result
from ..english.words.lexicon import FUNCTION_WORDS
from ..files.docbins import pack_doc, unpack_doc
from ..models.devices import raise_if_device_failed
from ..pipeline.component import Component
from .labels import cats_toward, find_target
from .loading import ensure_pipes
from .task_kinds import Order, Outcome, TaskKind

logger = logging.getLogger(__name__)

FIXED_SPANS = "spacy_smerti.fixed"


class Driver:
    """The pipes that do the task get those of `settings` that they take. Our other pipes don't run."""

    def __init__(
        self,
        nlp: Language,
        kind: TaskKind,
        settings: Mapping[str, Any],
        *,
        keep_docs: bool = False,
        cats: NamedCategories = (),
    ) -> None:
        self._nlp = nlp
        self._kind = kind
        self._keep_docs = keep_docs
        self._cats = cats
        pipes = ensure_pipes(nlp, kind)
        self._component_cfg = {}
        for name, pipe in pipes.items():
            self._component_cfg[name] = {key: settings[key] for key in pipe.setting_names if key in settings}
            pipe.load_models(**self._component_cfg[name])
        self._idle = [name for name, pipe in nlp.pipeline if isinstance(pipe, Component) and name not in pipes]
        name, first = next(iter(pipes.items()))
        index = nlp.pipe_names.index(name)
        self._analysis, self._rest = nlp.pipe_names[:index], nlp.pipe_names[index:]
        self._extensions = {setting: extension for extension, setting in first.kind.requests.items()}
        # The only goals that a rewriter knows. An exchange has none, and takes any.
        self.attributes = getattr(first, "attributes", ())
        self._has_glossary = bool(settings.get("glossary") or first.settings.glossary)
        self._has_own_goal = self._has_glossary or any(getattr(pipe.settings, kind.goal) for pipe in pipes.values())
        if settings.get("glossary") and "glossary" not in first.setting_names:
            raise SmertiError(f"{name} takes no glossary. Use a pipeline with smerti, or with none of our components.")

    def __call__(self, orders: Sequence[Order]) -> list[list[Outcome]]:
        """The variants for each order, best first."""
        asking = [order for order in orders if self._has_goal(order)]
        answers = iter(self._run_each(asking) if asking else ())
        return [
            next(answers) if self._has_goal(order) else [self._unchanged(order, f"no_{self._kind.goal}")]
            for order in orders
        ]

    def _has_goal(self, order: Order) -> bool:
        return self._has_own_goal or any(order.settings.get(name) for name in (self._kind.goal, "swaps"))

    def _unchanged(self, order: Order, status: str) -> Outcome:
        return self._kind.outcome(order.text, status)._replace(doc=order.doc)

    def _run_each(self, orders: Sequence[Order]) -> list[list[Outcome]]:
        try:
            # Without the zone the vocabulary would keep every new word of the job.
            with self._nlp.memory_zone():
                return self._run(orders)
        except SmertiError:
            raise
        except Exception as error:
            # Our own components keep a bad text from costing the others, but the rest of the pipeline may not.
            if len(orders) == 1:
                raise_if_device_failed(error)
                logger.exception("The pipeline failed on the text that starts %r.", orders[0].text[:60])
                return [[self._unchanged(orders[0], "error")]]
        # Outside the handler, whose traceback holds the memory of the failed batch.
        return [self._run_each([order])[0] for order in orders]

    def _run(self, orders: Sequence[Order]) -> list[list[Outcome]]:
        given = [self._make_doc(order) for order in orders]
        docs = self._analyse(given) if orders[0].doc and self._analysis else self._pipe(given, without=self._rest)
        for order, doc in zip(orders, docs, strict=True):
            self._annotate(doc, order)
        docs = self._pipe(docs, without=self._analysis)
        return [
            [self._outcome(order, variant) for variant in doc._.get(self._kind.extension).variants]
            for order, doc in zip(orders, docs, strict=True)
        ]

    def _annotate(self, doc: Doc, order: Order) -> None:
        # Cleared first: swaps and an entity can't stand together, and a stored Doc may hold either.
        for name in order.settings:
            doc._.set(self._extensions[name], None)
        for name, value in order.settings.items():
            is_label = value and self.attributes and name == self._kind.goal
            doc._.set(self._extensions[name], find_target(value, self.attributes) if is_label else value)
        spans = (doc.char_span(*offsets, alignment_mode="expand") for offsets in order.fixed)
        doc.spans[FIXED_SPANS] = [span for span in spans if span is not None]

    def _outcome(self, order: Order, result: Any) -> Outcome:
        masked, original = getattr(result, "masked", None), getattr(result, "original", None)
        words = None if original is None else result.doc.text[original.start_char : original.end_char]
        outcome = self._kind.outcome(result.text, result.status, result.edits, masked, words)
        outcome = outcome._replace(
            goal=result.goal, score=result.score, suggestion=result.suggestion, cause=getattr(result, "cause", "")
        )
        if self._has_glossary:
            outcome = outcome._replace(stale=_stale_words(result))
        if not self._keep_docs:
            return outcome
        # What the pipeline predicted must not pass for the user's own labels.
        gold = self._make_doc(order)
        gold.user_data.pop(GOLD_KEY, None)
        new = self._labelled(replace(result, doc=gold))
        # A span categoriser would learn a lost span as no span.
        if any(len(new.spans[key]) < len(group) for key, group in gold.spans.items()):
            return self._unchanged(order, "bad_label")._replace(goal=result.goal, suggestion=result.text)
        return outcome._replace(doc=pack_doc(new))

    def _labelled(self, result: Any) -> Doc:
        if not self.attributes:
            return result.to_doc()
        doc = Result.to_doc(result)
        if result.status == "ok":
            doc.cats = cats_toward(doc.cats, result.goal or "", self.attributes, self._cats, result.aspect)
        return doc

    def _pipe(self, docs: list[Doc], without: Sequence[str]) -> list[Doc]:
        return list(self._nlp.pipe(docs, disable=[*without, *self._idle], component_cfg=self._component_cfg))

    def _make_doc(self, order: Order) -> Doc:
        return unpack_doc(order.doc, self._nlp.vocab) if order.doc else self._nlp.make_doc(order.text)

    def _analyse(self, labelled: Sequence[Doc]) -> list[Doc]:
        """Labels join after the analysis: spaCy's parser and NER would add them to their models for good."""
        bare = [Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc]) for doc in labelled]
        docs = self._pipe(bare, without=self._rest)
        for doc, source in zip(docs, labelled, strict=True):
            own = filter_spans(_moved(span, doc) for span in source.ents)
            taken = Ranges((span.start, span.end) for span in own)
            doc.set_ents(own + [span for span in doc.ents if not taken.overlaps(span.start, span.end)])
            for key, group in source.spans.items():
                doc.spans[key] = [_moved(span, doc) for span in group if len(span)]
        return docs


def _stale_words(result: Exchange) -> list[str]:
    """The words that were rewritten, or masked and left, each after which of the two."""
    fills = [edit[:2] for edit in result.edits or result.suggested_edits if edit.kind == "fill"]
    rewritten = Ranges(fills)
    places = {"rewritten": fills, "left": [gap for gap in result.gaps if not rewritten.overlaps(*gap)]}
    words = ((fate, result.doc.text[start:end].lower().split()) for fate in places for start, end in places[fate])
    return [f"{fate} {' '.join(own)}" for fate, own in words if not FUNCTION_WORDS.issuperset(own)]


def _moved(span: Span, doc: Doc) -> Span:
    return doc.char_span(span.start_char, span.end_char, span.label_, alignment_mode="expand") or doc[:0]
