"""New wordings for a clause: the marker engine's, the writer's, and those of last resort."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

from ....core.candidates import Models
from ....core.edits import Edit
from ....core.tokens import WORD, span_at
from ....english.grammar.clauses import reword_clause
from ....english.grammar.cues import read_cues
from ....models.beam_search import other_lines
from ..by_marker.search import search_sentences
from ..whole_texts import Part
from .clause_features import may_reword
from .clause_opinions import Remark, odds_toward
from .flips import Flip, flipping_query
from .verdicts import negate_clause, plain_verdict

# A word that points this far from the target, in nats, may be left out.
OLD_OPINION = 0.8
# A clause of more words costs the writer most of its time, and comes back cut short.
MAX_WRITTEN = 18


def by_markers(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    parts = []
    for remark, odds in zip(remarks, odds_toward(remarks, [r.reading for r in remarks], models), strict=True):
        span = span_at(remark.text.doc, remark.clause[:2])
        parts.append(Part(remark.text, span, remark.scores.target, odds, remark.scores.source))
    found = search_sentences(models["model"], parts, rounds=0) if parts else []
    return [_allowed(remark, [edits]) for remark, edits in zip(remarks, found, strict=True)]


def by_writer(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    found = []
    is_short = [len(remark.reading.split()) <= MAX_WRITTEN for remark in remarks]
    queries = [flipping_query(remark, remark.reading) for remark in compress(remarks, is_short)]
    written = iter(other_lines(models["writer"], queries))
    for remark, is_asked in zip(remarks, is_short, strict=True):
        lines = next(written) if is_asked else []
        text = remark.text
        plain = [line for line in map(str.strip, lines) if may_reword(remark.reading, line)]
        reworded = [reword_clause(text, remark.clause, line, partial(_is_needed, remark)) for line in plain]
        found.append(_allowed(remark, reworded))
    return found


def _is_needed(remark: Remark, edit: Edit) -> bool:
    """A writer likes to leave out what it can't flip, such as "on Friday night", and that has to stay."""
    old = remark.text.string[edit.start : edit.end]
    if WORD.search(edit.text) or len(WORD.findall(old)) < 2:
        return edit not in remark.rerated
    return any(remark.scores.of(cue.feature) < -OLD_OPINION for cue in read_cues(old))


def by_negation(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    return [_allowed(r, list(negate_clause(r.text, r.clause))) for r in remarks]


def by_verdict(remarks: Sequence[Remark], models: Models) -> list[list[Flip]]:
    return [_allowed(r, list(plain_verdict(r.text, r.clause, r.polarity))) for r in remarks]


def _allowed(remark: Remark, versions: Sequence[Sequence[Edit]]) -> list[Flip]:
    """Those that change something, and nothing that is fixed or that lies outside the clause."""
    start, end = remark.clause[:2]
    return [
        Flip(remark, sorted([*edits, *remark.rerated]))
        for edits in dict.fromkeys(map(tuple, versions))
        if edits and all(start <= e.start <= e.end <= end and remark.text.may_edit(e) for e in edits)
    ]
