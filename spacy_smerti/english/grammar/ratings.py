"""Ratings such as "9/10" and "two stars", and their mirror images on the same scale."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.edits import Edit, Offsets
from ..words.casing import like
from .text import Text

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:\d{{1,3}}(?:\.\d)?|{'|'.join(_WORDS)})"
_RATING = re.compile(
    rf"""(?<![\w/.$-])(?P<value>{_NUMBER})
    (?: (?P<stars>[ -]stars?)?[ ]?(?:/|out[ ]of)[ ]?(?P<top>5|10|100|five|ten)(?![\w/]|\.\d)
      | (?P<alone>[ -]stars?\b) )""",
    re.IGNORECASE | re.VERBOSE,
)
# What may follow a rating. After anything else it counts or describes: "9 out of 10 dentists", "a five star hotel".
_AFTER = re.compile(r"\s*(?:[^\w\s]|$|\n)|\s+(?:stars?|rating|review|from|for|and|but|because|would|overall)\b", re.I)
_MODIFIED = re.compile(r"\s+(?:rating|review)", re.IGNORECASE)
_BEFORE_DATE = re.compile(r"\b(?:on|since|until|by|from|before|after)\s+$", re.IGNORECASE)


class Rating(NamedTuple):
    start: int
    end: int
    # 1 above the middle of its scale, -1 below it, and 0 on it.
    polarity: int
    mirrored: list[Edit]


def find_ratings(text: Text, start: int = 0, end: int | None = None) -> list[Rating]:
    """Those among the given characters."""
    found = []
    for match in _matches(text.string, start, len(text.string) if end is None else end):
        value, top = _value(match["value"]), _top(match)
        mirrored = min(top, top + 1 - value)
        found.append(Rating(*match.span(), (value > mirrored) - (value < mirrored), _respelt(match, mirrored)))
    return found


def rating_scales(string: str) -> dict[Offsets, float]:
    """Each rating's place, and the top of its scale."""
    return {match.span(): _top(match) for match in _matches(string, 0, len(string))}


def _matches(string: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for match in _RATING.finditer(string, start, end):
        is_date = _BEFORE_DATE.search(string, max(0, match.start() - 12), match.start())
        if _value(match["value"]) <= _top(match) and not is_date and _AFTER.match(string, match.end()):
            yield match


def _top(match: re.Match[str]) -> float:
    return _value(match["top"] or "5")


def _value(number: str) -> float:
    return float(_WORDS.index(number.lower()) if number.isalpha() else number)


def _respelt(match: re.Match[str], value: float) -> list[Edit]:
    number = like(_WORDS[int(value)], match["value"]) if match["value"].isalpha() else f"{value:g}"
    edits = [Edit(*match.span("value"), number, "fill")]
    group = "stars" if match["stars"] else "alone"
    stars = match[group] or ""
    if stars.startswith(" ") and (new := like("star" if value == 1 else "stars", stars[1:])) != stars[1:]:
        is_modifier = stars[-1] not in "sS" and _MODIFIED.match(match.string, match.end())
        edits += [] if is_modifier else [Edit(match.start(group) + 1, match.end(group), new, "grammar")]
    return edits
