"""What sets an exchange apart from a rewrite, as far as a component is concerned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.tokens import Doc

from ..core import extensions, records
from ..core.results import Exchange, Result, Rewrite, with_spans
from ..core.tokens import exact_span

if TYPE_CHECKING:
    from ..tasks.ranking import Variant


class ResultKind(NamedTuple):
    result: Callable[..., Any]
    register_extensions: Callable[[], None]
    store: Callable[[Doc, Any], None]
    # The result that was started, with these variants.
    finish: Callable[[Any, Sequence["Variant"]], Result]
    # The extensions that carry a text's own settings. The first is its goal.
    requests: Mapping[str, str]
    goal_name: str
    # The status when an engine offers nothing.
    declined: str
    # For a later step: finds the result that it carries on with.
    resume: Callable[[Doc], Result | None] | None = None


def _finish_exchange(start: Exchange, variants: Sequence["Variant"]) -> Exchange:
    (best, score), *others = variants
    # A failed result lists the swaps that were asked for, and not one that an earlier step chose.
    asked = start.swaps if start.doc._.swaps or not start.edits else ()
    return replace(
        start,
        status=best.status,
        original=best.original and exact_span(start.doc, best.original),
        mentions=[exact_span(start.doc, offsets) for offsets in best.mentions],
        gaps=best.gaps,
        edits=best.edits,
        score=score,
        alternatives=[other.candidate.edits for other in others],
        alternative_scores=[other.score for other in others],
        swaps=with_spans(start.doc, best.swaps or [swap._replace(mentions=()) for swap in asked]),
        is_named=best.is_named,
        certainty=best.certainty,
        suggested_edits=best.suggested_edits,
        cause=best.cause if best.status == "not_found" else "",
    )


def _finish_rewrite(start: Rewrite, variants: Sequence["Variant"]) -> Rewrite:
    best, score = variants[0]
    return replace(start, status=best.status, edits=best.edits, score=score, suggested_edits=best.suggested_edits)


EXCHANGE = ResultKind(
    Exchange,
    extensions.register_exchange_extensions,
    records.set_exchange,
    _finish_exchange,
    extensions.EXCHANGE_REQUESTS,
    goal_name="replacement entity",
    declined="no_candidate",
)
LATER_STEP = EXCHANGE._replace(resume=records.get_exchange)
REWRITE = ResultKind(
    Rewrite,
    extensions.register_rewrite_extensions,
    records.set_rewrite,
    _finish_rewrite,
    extensions.REWRITE_REQUESTS,
    goal_name="target",
    declined="not_turned",
)
