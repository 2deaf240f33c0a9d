"""New wordings for a clause: the marker engine's, the writer's, and those of last resort."""

from collections.abc import Sequence

from ...core.candidates import Models
from ...core.edits import Edit
from ...core.tokens import span_at
from ...judges.flips import Flip, flipping_query
from ...judges.opinions import Remark, odds_toward
from ...models.beam_search import other_lines
from ..markers.search import search_sentences
from ..whole_texts import Part


def by_markers(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    parts = []
    for remark, odds in zip(remarks, odds_toward(remarks, [r.reading for r in remarks], models), strict=True):
        span = span_at(remark.text.doc, remark.clause[:2])
        parts.append(Part(remark.text, span, remark.scores.target, odds, remark.scores.source))
    found = search_sentences(models["model"], parts, rounds=0) if parts else []
    return [_allowed(remark, [edits]) for remark, edits in zip(remarks, found, strict=True)]


def by_writer(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    found = []
    queries = [flipping_query(remark, remark.reading) for remark in remarks]
    for remark, lines in zip(remarks, other_lines(models["writer"], queries), strict=True):
        text, lang = remark.text, remark.text.lang
        plain = [line for line in map(str.strip, lines) if lang.may_reword(remark.reading, line)]
        reworded = [lang.reword_clause(text, remark.clause, line) for line in plain]
        found.append(_allowed(remark, [[edit for edit in edits if edit not in remark.rerated] for edits in reworded]))
    return found


def by_negation(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    return [_allowed(r, list(r.text.lang.negate_clause(r.text, r.clause))) for r in remarks]


def by_verdict(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    return [_allowed(r, list(r.text.lang.plain_verdict(r.text, r.clause, r.polarity))) for r in remarks]


def _allowed(remark: Remark, versions: Sequence[Sequence[Edit]]) -> list[Flip]:
    """Those that change something, and nothing that is fixed or that lies outside the clause."""
    start, end = remark.clause[:2]
    return [
        Flip(remark, sorted([*edits, *remark.rerated]))
        for edits in versions
        if edits and all(start <= e.start <= e.end <= end and not remark.text.fixed.overlaps(*e[:2]) for e in edits)
    ]
