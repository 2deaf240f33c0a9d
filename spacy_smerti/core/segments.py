"""A text cut at its edits and made safe to show. The terminal and HTML differ only in how they dress these pieces."""

import re
from collections.abc import Callable, Iterable

from .edits import EDIT_KINDS, Edit, EditKind
from .errors import SmertiError

# Control characters but tab and line feed, the marks that reorder what follows them, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def checked_edits(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """Edits from outside, sorted."""
    edits, reached = sorted(Edit(*edit) for edit in edits), 0
    for start, end, new, kind in edits:
        if not reached <= start <= end <= len(text) or kind not in EDIT_KINDS:
            raise SmertiError(
                f"The edit {(start, end, new, kind)!r} overlaps another, lies outside the text or is of an unknown "
                "kind. Pass the original text with the edits of its own result."
            )
        reached = end
    return edits


def dressed(text: str, edits: Iterable[Edit], dress: Callable[[str, str, EditKind | None], str]) -> str:
    """`dress` gets each piece of the original, what it became, and the kind of its edit, if it has one."""
    pieces, reached = [], 0
    for start, end, new, kind in checked_edits(text, edits):
        pieces += [dress(visible(text[reached:start]), "", None), dress(visible(text[start:end]), visible(new), kind)]
        reached = end
    return "".join([*pieces, dress(visible(text[reached:]), "", None)])


def visible(text: str) -> str:
    """Spell out, as in `\\x1b`, each character that would act on the display instead of appearing on it."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))
