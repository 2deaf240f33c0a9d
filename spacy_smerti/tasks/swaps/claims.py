"""Edits that can't overlap: the first to ask for a place gets it."""

from collections.abc import Iterable

from ...core.edits import Edit, Offsets
from ...english.grammar.text import Text


class Claims:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.edits: list[Edit] = []
        self._taken = bytearray(len(text.string) + 1)
        self._edges: set[int] = set()
        self._insertions: set[int] = set()

    def has_edge(self, offset: int) -> bool:
        return offset in self._edges

    def is_open(self, where: Offsets) -> bool:
        start, end = where
        if start == end and (start in self._insertions or (self._taken[start] and not self.has_edge(start))):
            return False
        return not any(self._taken[start:end]) and not self.text.fixed.overlaps(start, end)

    def add(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            start, end = edit[:2]
            if self.is_open((start, end)):
                self._taken[start:end] = b"\1" * (end - start)
                (self._insertions if start == end else self._edges).update((start, end))
                self.edits.append(edit)
