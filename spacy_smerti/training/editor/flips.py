"""From reviews and their flips to the editor's lessons."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.diffing import Difference, differences
from ...english.words.strings import tidy
from ...models.adapter_training import Lesson
from ...tasks.pieces import END
from ...tasks.sentiment.by_editor.prompt import FLIP, LEAD, asking, closed
from .lessons import pieces_of

# Of a long stretch that should have changed, the head reads this many pieces.
MAX_STALE = 4


class Trial(NamedTuple):
    """A wording for the sentence that starts there in the text."""

    start: int
    wording: str
    is_wrong: bool


class Flip(NamedTuple):
    text: str
    target: str
    aspect: str
    # Empty unless the finding is that there is something to flip.
    rewritten: str
    finding: str = FLIP
    trials: Sequence[Trial] = ()


def flip_lessons(flips: Sequence[Flip]) -> list[Lesson]:
    """For the flips of one text."""
    return [_lesson(flip, [other for other in flips if other.rewritten and other != flip]) for flip in flips]


def _lesson(flip: Flip, others: Sequence[Flip]) -> Lesson:
    prompt = asking(tidy(flip.text).strip(), flip.target, flip.aspect)
    if flip.finding != FLIP:
        return Lesson(prompt, [flip.finding], 1)
    before, after = pieces_of(flip.text), pieces_of(flip.rewritten)
    own = list(differences(before, after))
    stale = [(new.start, before[old.start : max(old.stop, old.start + 1)][:MAX_STALE]) for old, new in own]
    # What another flip writes is wrong where this one keeps the old words.
    stale += [
        (_moved(old.start, own), theirs[new.start : new.stop][: MAX_STALE // 2])
        for theirs in (pieces_of(other.rewritten) for other in others)
        for old, new in differences(before, theirs)
        if new and all(old.stop < each.old.start or each.old.stop < old.start for each in own)
    ]
    sentences = [
        (1 + _moved(len(pieces_of(flip.text[:start])), own), closed(pieces_of(wording)), is_wrong)
        for start, wording, is_wrong in flip.trials
    ]
    return Lesson(prompt, [FLIP + LEAD, *after, END], 1, [(1 + at, words) for at, words in stale], sentences)


def _moved(index: int, changes: Sequence[Difference]) -> int:
    """Where a piece of the text stands in the new text."""
    last = max((each for each in changes if each.old.start < index), key=lambda each: each.old.start, default=None)
    return last.new.stop + max(0, index - last.old.stop) if last else index
