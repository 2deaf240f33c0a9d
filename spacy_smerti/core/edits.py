"""Edits to a text, and splicing them in. Results are always made this way, never by joining tokens."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

EditKind = Literal["entity", "fill", "grammar"]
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

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def covers(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] <= start and end <= self._ends[index]
