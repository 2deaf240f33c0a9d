"""The stretch of text that a model is shown around some gaps. It is bounded, so time grows linearly with length."""

from collections.abc import Sequence

from ..core.edits import Offsets
from ..english.words.strings import tidy
from ..models.protocol import Cloze

# Characters of context on each side of the gaps: judgement against time.
CONTEXT = 70
# The most characters from a window's first gap to its last.
MAX_SPREAD = 200


def window(text: str, start: int, end: int, context: int = CONTEXT) -> Offsets:
    """From `start` to `end` with context, cut between words."""
    left, right = max(0, start - context), min(len(text), end + context)
    if left and (space := text.find(" ", left, start)) >= 0:
        left = space + 1
    if right < len(text) and (space := text.rfind(" ", end, right)) >= 0:
        right = space
    return left, right


def make_cloze(pieces: Sequence[str], wanted: Sequence[Sequence[str]]) -> Cloze:
    """Models know ordinary spacing best, and pay for every subword of any other."""
    return Cloze([tidy(pieces[0]).lstrip(), *map(tidy, pieces[1:])], wanted)
