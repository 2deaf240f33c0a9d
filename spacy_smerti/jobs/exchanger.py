"""Loading the pipeline of `smerti replace`, and running a batch through it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..baselines.components import BASELINES
from ..edits import Ranges
from ..errors import SmertiError
from ..files.docbins import pack_doc, unpack_doc
from ..results import Exchange
from .loading import load_pipeline
from .replace import NO_ENTITY, ReplaceTask, result_columns
from .task import Request, Result

logger = logging.getLogger(__name__)

PARTS = ("entity_replacer", "similarity_masker", "infiller")
WHOLES = ("smerti", *BASELINES)


class Exchanger:
    def __init__(self, task: ReplaceTask, *, needs_entity: bool, keep_docs: bool) -> None:
        self._task = task
        self._keep_docs = keep_docs
        self._nlp = load_pipeline(task.pipeline, task.gpu_id)
        names = _ensure_components(self._nlp)
        if needs_entity and not any(self._nlp.get_pipe_config(name).get("entity") for name in names):
            raise SmertiError(NO_ENTITY)
        # The output's columns were settled before the pipeline was seen, so its own n_variants can't count.
        settings = {**task.settings, "n_variants": task.variants_per_request}
        self._component_cfg = {}
        for name in names:
            pipe: Any = self._nlp.get_pipe(name)
            pipe.load_models()
            self._component_cfg[name] = {key: settings[key] for key in pipe.setting_names if key in settings}
        first = self._nlp.pipe_names.index(names[0])
        self._analysis, self._rest = self._nlp.pipe_names[:first], self._nlp.pipe_names[first:]

    def __call__(self, requests: Sequence[Request]) -> list[list[Result]]:
        try:
            # Without the zone the vocabulary would keep every new word of the job.
            with self._nlp.memory_zone():
                return self._run(requests)
        except SmertiError:
            raise
        except Exception:
            # Our own components keep a bad text from costing the others, but the rest of the pipeline may not.
            if len(requests) > 1:
                return [self([request])[0] for request in requests]
            logger.exception("The pipeline failed on the text that starts %r.", requests[0].text[:60])
            return [[self._task.unchanged(requests[0].text, "error")._replace(doc=requests[0].doc)]]

    def _run(self, requests: Sequence[Request]) -> list[list[Result]]:
        given = [self._make_doc(request) for request in requests]
        docs = self._analyse(given) if requests[0].doc and self._analysis else self._pipe(given, without=self._rest)
        for request, doc in zip(requests, docs, strict=True):
            for name, value in request.extensions.items():
                doc._.set(name, value)
        docs = self._pipe(docs, without=self._analysis)
        return [self._results(request, doc._.exchange) for request, doc in zip(requests, docs, strict=True)]

    def _pipe(self, docs: list[Doc], without: Sequence[str]) -> list[Doc]:
        return list(self._nlp.pipe(docs, disable=without, component_cfg=self._component_cfg))

    def _make_doc(self, request: Request) -> Doc:
        return unpack_doc(request.doc, self._nlp.vocab) if request.doc else self._nlp.make_doc(request.text)

    def _analyse(self, labelled: Sequence[Doc]) -> list[Doc]:
        """Labels join after the analysis: spaCy's parser and NER would add them to their models for good."""
        bare = [Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc]) for doc in labelled]
        docs = self._pipe(bare, without=self._rest)
        for doc, source in zip(docs, labelled, strict=True):
            own = filter_spans(_moved_span(span, doc) for span in source.ents)
            taken = Ranges((span.start, span.end) for span in own)
            doc.set_ents(own + [span for span in doc.ents if not taken.overlaps(span.start, span.end)])
            for key, group in source.spans.items():
                doc.spans[key] = [_moved_span(span, doc) for span in group if len(span)]
        return docs

    def _results(self, request: Request, exchange: Exchange) -> list[Result]:
        original = None if exchange.original is None else exchange.original.text
        if self._keep_docs:
            # What the pipeline predicted must not pass for the user's own labels.
            exchange = _moved(exchange, self._make_doc(request))
        return [
            Result(
                variant.text,
                variant.status,
                list(variant.edits),
                variant.entity,
                result_columns(variant.text, variant.masked, original, variant.edits, variant.status),
                pack_doc(variant.to_doc()) if self._keep_docs else None,
            )
            for variant in exchange.variants
        ]


def _ensure_components(nlp: Language) -> list[str]:
    """The names of the pipes that do the exchange, after adding `smerti` to a pipeline that has none."""
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    ours = {name: factory for name, factory in factories.items() if factory in (*WHOLES, *PARTS)}
    if not ours:
        if "smerti" in nlp.disabled:
            nlp.enable_pipe("smerti")
        else:
            nlp.add_pipe("smerti")
        return ["smerti"]
    missing = [part for part in PARTS if part not in ours.values()]
    if missing and set(WHOLES).isdisjoint(ours.values()):
        raise SmertiError(f"The pipeline has {', '.join(ours)} but not {' or '.join(missing)}. Add what is missing.")
    return list(ours)


def _moved_span(span: Span, doc: Doc) -> Span:
    return doc.char_span(span.start_char, span.end_char, span.label_, alignment_mode="expand") or doc[:0]


def _moved(exchange: Exchange, doc: Doc) -> Exchange:
    original = None if exchange.original is None else _moved_span(exchange.original, doc)
    return replace(
        exchange, doc=doc, original=original, mentions=[_moved_span(span, doc) for span in exchange.mentions]
    )
