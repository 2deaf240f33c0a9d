"""Edits to a text, and splicing them in. Results are always made this way, never by joining tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

EditKind = Literal["entity", "fill", "grammar"]
EDIT_KINDS: tuple[EditKind, ...] = get_args(EditKind)
Offsets = tuple[int, int]


class Edit(NamedTuple):
    """`text` takes the place of the characters from `start` to `end` of the input."""

    start: int
    end: int
    text: str
    kind: EditKind


def splice(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """Apply sorted edits that don't overlap to `text[start:end]`; their offsets count from the start of `text`."""
    end = len(text) if end is None else end
    parts = []
    for edit in edits:
        if not start <= edit.start <= edit.end <= end:
            raise ValueError(f"{edit} overlaps the edit before it or lies outside the text; sort and separate edits.")
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*parts, text[start:end]])


def compose(text: str, first: Sequence[Edit], second: Sequence[Edit]) -> list[Edit]:
    """The edits to `text` that do what `first` does to it, and then `second` to the result. Those that meet merge."""
    between, growths = splice(text, first), _growths(first)
    # Edits of both rounds are compared as stretches of the text in between.
    moved = [
        (edit.start + growth, edit.start + growth + len(edit.text), edit, True)
        for edit, growth in zip(first, growths, strict=False)
    ]
    groups: list[tuple[Offsets, list[Edit], list[Edit]]] = []
    for start, end, edit, is_first in sorted([*moved, *((*e[:2], e, False) for e in second)], key=lambda it: it[:2]):
        is_met = groups and start <= groups[-1][0][1]
        (left, right), earlier, later = groups.pop() if is_met else ((start, end), [], [])
        (earlier if is_first else later).append(edit)
        groups.append(((left, max(right, end)), earlier, later))
    composed, done = [], 0
    for (left, right), earlier, later in groups:
        start, end = left - growths[done], right - growths[done + len(earlier)]
        done += len(earlier)
        if not earlier or not later:
            composed += earlier or [Edit(e.start - left + start, e.end - left + start, *e[2:]) for e in later]
        elif (words := splice(between, later, left, right)) != text[start:end]:
            composed.append(Edit(start, end, words, "fill"))
    return composed


def _growths(edits: Sequence[Edit]) -> list[int]:
    """How much longer the text has become before each edit, and after the last."""
    return list(accumulate((len(edit.text) - (edit.end - edit.start) for edit in edits), initial=0))


def edits_within(parts: Iterable[Offsets], edits: Sequence[Edit]) -> list[Sequence[Edit]]:
    """The sorted edits that touch each part of a text. One that touches two parts counts in both."""
    starts, ends = [edit.start for edit in edits], [edit.end for edit in edits]
    return [edits[bisect_left(ends, start) : bisect_right(starts, end)] for start, end in parts]


class Ranges:
    """Stretches of a text, merged so that asking about an overlap takes logarithmic time."""

    def __init__(self, ranges: Iterable[Offsets]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(ranges):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[Offsets]:
        return zip(self._starts, self._ends, strict=True)

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def within(self, start: int, end: int) -> Iterator[Offsets]:
        """The parts of the stretches that lie between two offsets."""
        for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
            yield max(start, self._starts[index]), min(end, self._ends[index])

    def covers(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] <= start and end <= self._ends[index]

    def after(self, edits: Sequence[Edit]) -> "Ranges":
        """Where the stretches lie once sorted edits that avoid them are applied."""
        growths, ends = _growths(edits), [edit.end for edit in edits]
        shifts = (growths[bisect_right(ends, start)] for start in self._starts)
        return Ranges((a + shift, b + shift) for a, b, shift in zip(self._starts, self._ends, shifts, strict=True))


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    shorter = min(len(first), len(second))
    return next((place for place in range(shorter) if first[place] != second[place]), shorter)
