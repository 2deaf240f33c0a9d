"""Loading the pipeline of `smerti replace`, and running a batch through it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import SmertiError
from ..files.docbins import pack_doc, unpack_doc
from ..results import Exchange
from .loading import load_pipeline
from .replace import NO_ENTITY, ReplaceTask, result_columns
from .task import Request, Result

PARTS = ("entity_replacer", "similarity_masker", "infiller")


class Exchanger:
    def __init__(self, task: ReplaceTask, *, needs_entity: bool, keep_docs: bool) -> None:
        self._task = task
        self._keep_docs = keep_docs
        self._nlp = load_pipeline(task.pipeline, task.gpu_id)
        names = _ensure_components(self._nlp)
        if needs_entity and not any(self._nlp.get_pipe_config(name).get("entity") for name in names):
            raise SmertiError(NO_ENTITY)
        self._component_cfg = {}
        for name in names:
            pipe: Any = self._nlp.get_pipe(name)
            pipe.load_models()
            self._component_cfg[name] = {key: task.settings[key] for key in pipe.setting_names if key in task.settings}

    def __call__(self, requests: Sequence[Request]) -> list[list[Result]]:
        # Without the zone the vocabulary would keep every new word of the job.
        with self._nlp.memory_zone():
            docs = self._nlp.pipe(map(self._make_request_doc, requests), component_cfg=self._component_cfg)
            return [self._results(request, doc._.exchange) for request, doc in zip(requests, docs, strict=True)]

    def _make_doc(self, request: Request) -> Doc:
        return unpack_doc(request.doc, self._nlp.vocab) if request.doc else self._nlp.make_doc(request.text)

    def _make_request_doc(self, request: Request) -> Doc:
        doc = self._make_doc(request)
        for name, value in request.extensions.items():
            doc._.set(name, value)
        return doc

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
    ours = {name: factory for name, factory in factories.items() if factory in ("smerti", *PARTS)}
    if not ours:
        if "smerti" in nlp.disabled:
            nlp.enable_pipe("smerti")
        else:
            nlp.add_pipe("smerti")
        return ["smerti"]
    missing = [part for part in PARTS if part not in ours.values()]
    if missing and "smerti" not in ours.values():
        raise SmertiError(f"The pipeline has {', '.join(ours)} but not {' or '.join(missing)}. Add what is missing.")
    return list(ours)


def _moved(exchange: Exchange, doc: Doc) -> Exchange:
    def move(span: Span) -> Span:
        return doc.char_span(span.start_char, span.end_char, alignment_mode="expand")

    original = None if exchange.original is None else move(exchange.original)
    return replace(exchange, doc=doc, original=original, mentions=[move(span) for span in exchange.mentions])
