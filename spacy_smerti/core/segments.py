"""A text cut at its edits and made safe to show. The terminal and HTML differ only in how they dress these pieces."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .edits import Edit, EditKind
from .errors import SmertiError

# Control characters but tab and line feed, the marks that reorder what follows them, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_KINDS = ("entity", "fill", "grammar")


class Segment(NamedTuple):
    """A piece of the original and what it became. Where nothing changed, `kind` is `None`."""

    old: str
    new: str
    kind: EditKind | None


def checked_edits(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """Edits from outside, sorted."""
    edits, reached = sorted(Edit(*edit) for edit in edits), 0
    for start, end, new, kind in edits:
        if not reached <= start <= end <= len(text) or kind not in _KINDS:
            raise SmertiError(
                f"The edit {(start, end, new, kind)!r} overlaps another, lies outside the text or is of an unknown "
                "kind. Pass the original text with the edits of its own result."
            )
        reached = end
    return edits


def segments(text: str, edits: Iterable[Edit]) -> Iterator[Segment]:
    reached = 0
    for start, end, new, kind in checked_edits(text, edits):
        yield from _unchanged(text[reached:start])
        yield Segment(visible(text[start:end]), visible(new), kind)
        reached = end
    yield from _unchanged(text[reached:])


def _unchanged(text: str) -> Iterator[Segment]:
    if shown := visible(text):
        yield Segment(shown, shown, None)


def visible(text: str) -> str:
    """Spell out, as in `\\x1b`, each character that would act on the display instead of appearing on it."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))
