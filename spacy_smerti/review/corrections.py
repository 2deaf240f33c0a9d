"""From a reviewer's corrected text to edits. scripts/corrections.js does the same in the page, step for step."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ..core.edits import EDIT_KINDS, Edit, EditKind, shared_start, splice

_SPACE = " \t\r\n"
_WORD_OR_MARK = re.compile(rf"\w+|[^{_SPACE}]")
# Matching takes quadratic time, so a changed stretch of more words than this is one change.
_MAX_MATCHED = 5_000


class _Stretch(NamedTuple):
    """Of the result, with how much longer the job's edit made it, and how much longer the reviewer did."""

    start: int
    end: int
    edited: int
    corrected: int
    kinds: tuple[EditKind, ...]


def changes(text: str, new_text: str) -> Iterator[Edit]:
    """Fills, of whole words, that turn `text` into `new_text` exactly."""
    old, new = list(_WORD_OR_MARK.finditer(text)), list(_WORD_OR_MARK.finditer(new_text))
    standing = [(old[i].span(), new[j].span()) for i, j in _matches([m[0] for m in old], [m[0] for m in new])]
    start = new_start = 0
    for (end, after), (new_end, new_after) in [*standing, ((len(text), 0), (len(new_text), 0))]:
        removed, added = text[start:end], new_text[new_start:new_end]
        if removed != added:
            lead = _shared_space(removed, added)
            trail = _shared_space(removed[lead:][::-1], added[lead:][::-1])
            yield Edit(start + lead, end - trail, added[lead : len(added) - trail], "fill")
        start, new_start = after, new_after


def _matches(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The places, in each list, of the words that stand."""
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    is_short = max(map(len, middles)) <= _MAX_MATCHED
    blocks = SequenceMatcher(None, *middles, autojunk=False).get_matching_blocks() if is_short else []
    runs = [
        (0, 0, head),
        *((i + head, j + head, size) for i, j, size in blocks),
        (len(old) - tail, len(new) - tail, tail),
    ]
    return ((i + step, j + step) for i, j, size in runs for step in range(size))


def _shared_space(first: str, second: str) -> int:
    return min(shared_start(first, second), len(first) - len(first.lstrip(_SPACE)))


def corrected_edits(text: str, edits: Sequence[Edit], corrected: str) -> list[Edit]:
    """Edits from the original `text` to `corrected`. Those of `edits` that the reviewer left alone stay as they are."""
    found: list[Edit] = []
    edited = moved = 0
    for stretch in _stretches(text, edits, corrected):
        start, new_start = stretch.start - edited, stretch.start + moved
        edited, moved = edited + stretch.edited, moved + stretch.corrected
        kind: EditKind = min(stretch.kinds or ("fill",), key=EDIT_KINDS.index)
        found.append(Edit(start, stretch.end - edited, corrected[new_start : stretch.end + moved], kind))
        # A deleted word may come back on the other side of a space, and then two edits cancel out.
        for last in (found[-1:], found[-2:]):
            if splice(text, last, last[0].start, last[-1].end) == text[last[0].start : last[-1].end]:
                del found[-len(last) :]
                break
    return found


def _stretches(text: str, edits: Sequence[Edit], corrected: str) -> list[_Stretch]:
    """Those that overlap are joined."""
    parts, shift = [], 0
    for start, end, new, kind in edits:
        parts.append(_Stretch(start + shift, start + shift + len(new), len(new) - (end - start), 0, (kind,)))
        shift += parts[-1].edited
    for start, end, new, _ in changes(splice(text, edits), corrected):
        parts.append(_Stretch(start, end, 0, len(new) - (end - start), ()))
    joined: list[_Stretch] = []
    for part in sorted(parts, key=lambda part: (part.start, part.end)):
        if joined and part.start < joined[-1].end:
            last = joined.pop()
            growth = last.edited + part.edited, last.corrected + part.corrected
            part = _Stretch(last.start, max(last.end, part.end), *growth, last.kinds + part.kinds)
        joined.append(part)
    return joined
