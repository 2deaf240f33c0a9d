"""A passage as the editor copies or changes it: piece by piece."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.edits import Offsets
from ..english.words.strings import tidy
from .passages import MAX_RUN, Passage

END = "\n"
# A word or a run of marks, with the space before it.
PIECE = re.compile(r"\s*(?:\w+(?:['’]\w+)*|[^\w\s]+)")
# The least that a piece's log probability counts for.
FLOOR = -12.0


class ShownPiece(NamedTuple):
    """A word or a mark of the edited passage."""

    # With its space, as the editor is shown it.
    shown: str
    # Its place in the input, or that of the edit that wrote it.
    where: Offsets
    # The kind of that edit, if any.
    kind: str | None


def words_of(passage: Passage) -> list[ShownPiece]:
    """The last is the end of the line."""
    characters = list(_characters(passage))
    edited, words = "".join(character for character, *_ in characters), list[ShownPiece]()
    for match in PIECE.finditer(edited):
        spelt = match[0].lstrip()
        own = characters[match.end() - len(spelt) : match.end()]
        spaced = tidy(match[0] + edited[match.end() : match.end() + 1])[0] == " " or not words
        kind = next((kind for *_, kind in own if kind), None)
        words.append(ShownPiece(" " * spaced + spelt[:MAX_RUN], (own[0][1][0], own[-1][1][1]), kind))
    return [*words, ShownPiece(END, (passage.span.end_char,) * 2, None)]


def _characters(passage: Passage) -> Iterator[tuple[str, Offsets, str | None]]:
    string, reached = passage.text.string, passage.span.start_char
    for edit in passage.edits:
        yield from ((string[index], (index, index + 1), None) for index in range(reached, edit.start))
        yield from ((character, edit[:2], edit.kind) for character in edit.text)
        reached = edit.end
    yield from ((string[index], (index, index + 1), None) for index in range(reached, passage.span.end_char))
