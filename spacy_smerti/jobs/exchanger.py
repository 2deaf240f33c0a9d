"""The engine of `smerti replace`."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..core.errors import SmertiError
from ..core.results import Exchange
from ..files.docbins import pack_doc
from .engine import PARTS, WHOLES, PipelineEngine, add_or_enable, find_pipes, moved_span
from .loading import load_pipeline
from .replace import NO_ENTITY, ReplaceTask, result_columns
from .task import Request, Result


class Exchanger(PipelineEngine):
    def __init__(self, task: ReplaceTask, *, needs_entity: bool, keep_docs: bool) -> None:
        nlp = load_pipeline(task.pipeline, task.gpu_id)
        names = _ensure_components(nlp)
        if needs_entity and not any(nlp.get_pipe_config(name).get("entity") for name in names):
            raise SmertiError(NO_ENTITY)
        # The output's columns were settled before the pipeline was seen, so its own n_variants can't count.
        super().__init__(task, nlp, names, {**task.settings, "n_variants": task.variants_per_request}, keep_docs)

    def _results(self, request: Request, doc: Doc) -> list[Result]:
        exchange = doc._.exchange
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
    ours = find_pipes(nlp, (*WHOLES, *PARTS))
    if not ours:
        return [add_or_enable(nlp, "smerti")]
    missing = [part for part in PARTS if part not in ours.values()]
    if missing and set(WHOLES).isdisjoint(ours.values()):
        raise SmertiError(f"The pipeline has {', '.join(ours)} but not {' or '.join(missing)}. Add what is missing.")
    return list(ours)


def _moved(exchange: Exchange, doc: Doc) -> Exchange:
    original = None if exchange.original is None else moved_span(exchange.original, doc)
    return replace(exchange, doc=doc, original=original, mentions=[moved_span(span, doc) for span in exchange.mentions])
