"""Edits as a line of text, with or without colour."""

from collections.abc import Iterable
from functools import partial

from ..core.edits import Edit, EditKind
from ..core.segments import dressed

# The arrows tell the kinds apart without colour, and are ASCII so that any terminal can write them.
_ARROWS = {"entity": "=>", "fill": "->", "grammar": "~>"}
_COLOURS = {"entity": "1;35", "fill": "1;32", "grammar": "36"}
_STRUCK_OUT = "2;9"


def render_terminal(text: str, edits: Iterable[Edit], colour: bool = True) -> str:
    """The text with each edit in its place, as in `The [pizza => sushi] was hot.`"""
    return dressed(text, edits, partial(_dress, colour))


def _dress(colour: bool, old: str, new: str, kind: EditKind | None) -> str:
    if kind is None:
        return old
    if colour:
        old, new = _paint(old, _STRUCK_OUT), _paint(new, _COLOURS[kind])
    return f"[{old} {_ARROWS[kind]} {new}]"


def _paint(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if text else ""
