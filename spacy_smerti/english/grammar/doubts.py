"""Two wordings of one place, as a question for a judge."""

from collections.abc import Sequence

from ...core.candidates import Doubt
from ...core.edits import Edit, Offsets, splice
from ...core.tokens import span_at
from .text import Text

# The tokens that a judge reads before and after a place: sureness against time.
BEFORE, AFTER = 20, 5


def doubt_between(text: Text, where: Offsets, taken: Sequence[Edit], other: Sequence[Edit], odds: float) -> Doubt:
    return Doubt(taken, other, odds, [(wording(text, where, taken), wording(text, where, other))])


def standing_in(text: Text, where: Offsets, words: str) -> tuple[str, str]:
    """The text up to the end of other words in a place, and what follows: their own likelihood doesn't count."""
    before, after = wording(text, where, [Edit(*where, words, "entity")])
    cut = after.index(words) + len(words)
    return before + after[:cut], after[cut:]


def wording(text: Text, where: Offsets, edits: Sequence[Edit]) -> tuple[str, str]:
    """What leads up to a place, and the text from there on with some edits."""
    span, doc = span_at(text.doc, where), text.doc
    before = text.string[doc[max(0, span.start - BEFORE)].idx : where[0]]
    after = splice(text.string, edits, where[0], max(where[1], doc[span.start : span.end + AFTER].end_char))
    return before.rstrip(), " " * before[-1:].isspace() + after
