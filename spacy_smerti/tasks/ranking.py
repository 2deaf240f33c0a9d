"""From any engine's candidates to the variants that a user gets."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core.candidates import Candidate, Judge, Models, Request
from ..core.edits import splice
from ..english.grammar.text import Text


class Variant(NamedTuple):
    candidate: Candidate
    score: float | None = None


def select(
    requests: Sequence[Request[Text]], proposed: Sequence[Sequence[Candidate]], judge: Judge | None, models: Models
) -> list[list[Variant]]:
    """The variants of each request, best first; or the one that says why there are none, if an engine said."""
    allowed = [_guarded(request, group) for request, group in zip(requests, proposed, strict=True)]
    scores: Any = judge.score(requests, allowed, models) if judge else [[None] * len(group) for group in allowed]
    return [
        _ranked(request, [Variant(*pair) for pair in zip(group, marks, strict=True)])
        or [Variant(candidate) for candidate in offered if candidate.status != "ok"][:1]
        for request, offered, group, marks in zip(requests, proposed, allowed, scores, strict=True)
    ]


def _guarded(request: Request[Text], candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that leave protected text alone, one for each wording."""
    text, earlier = request.text, set(request.so_far.edits)
    distinct: dict[str, Candidate] = {}
    for candidate in candidates:
        edits = tuple(sorted(candidate.edits))
        if candidate.status == "ok" and all(text.may_edit(edit) for edit in edits if edit not in earlier):
            distinct.setdefault(splice(text.string, edits), candidate._replace(edits=edits))
    return list(distinct.values())


def _ranked(request: Request[Text], variants: Sequence[Variant]) -> list[Variant]:
    if not variants:
        return []
    ranked = sorted(variants, key=lambda variant: -(variant.score or 0.0))
    first = min(ranked, key=lambda variant: variant.candidate.is_sampled)
    ordered = [first, *(variant for variant in ranked if variant is not first)]
    kept = [variant for variant in ordered if variant.score is None or variant.score >= request.settings.least_score]
    return kept[: request.settings.n_variants] or [
        Variant(Candidate(status="no_fit", suggested_edits=ranked[0].candidate.edits), ranked[0].score)
    ]
