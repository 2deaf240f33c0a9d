"""Ratings such as "9/10", "two stars", "★☆☆☆☆" and ":(", and their mirror images on the same scale."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.edits import Edit, Offsets
from ..words.casing import like

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:\d{{1,3}}(?:\.\d)?|{'|'.join(_WORDS)})"
_RATING = re.compile(
    rf"""(?<![\w/.$-])(?P<value>(?P<minus>[-−]|minus[ ]|negative[ ])?{_NUMBER})
    (?: (?P<stars>[ -]stars?)?[ ]?(?:/|out[ ]of)[ ]?(?P<top>5|10|100|five|ten)(?![\w/]|\.\d)
      | (?P<alone>[ -]stars?\b|[ ]?[★⭐](?![★⭐☆\ufe0f]{{2}})) )""",
    re.IGNORECASE | re.VERBOSE,
)
# A lone star before a word is a bullet.
_STARS = re.compile(
    r"(?<![★⭐☆\ufe0f\d])(?<!\d )(?![★⭐]\ufe0f? ?\w)((?:[★⭐]\ufe0f?){0,10}+)(☆{0,10}+)(?<=[★⭐☆\ufe0f])"
)
# Glad ones and sad ones of a kind. The first of each stands for the others.
_EMOTICONS = (
    (":) :-) =) ;) ;-) :D :-D", ":( :-( =( :'( :’( >:( :-/"),
    ("🙂 😀 😃 😄 😁 😊 ☺ 😍 🥰 😘 😋 🤩", "🙁 ☹ 😞 😟 😠 😡 🤬 😢 😭 😒 😔 😕 😖 😣 😩 😫 😤 🤢 🤮 💩"),
    ("👍 👌 👏", "👎"),
    ("💖 ❤ ♥ 💕", "💔"),
)
_MIRRORED = {
    face: (polarity, others.split()[0])
    for glad, sad in _EMOTICONS
    for polarity, faces, others in ((1, glad, sad), (-1, sad, glad))
    for face in faces.split()
}
# A mouth may be repeated. An emoji that is joined to another is a part of a third.
_EMOTICON = re.compile(
    rf"(?<!\u200d)({'|'.join(map(re.escape, _MIRRORED))})(?:(?<=\()\(*+|(?<=\))\)*+)?+\ufe0f?+(?![\w/\\\u200d])"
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


def find_ratings(string: str) -> list[Rating]:
    return sorted([*map(_in_numbers, _matches(string)), *_in_stars(string), *_emoticons(string)])


def _in_numbers(match: re.Match[str]) -> Rating:
    value, top = _score(match), _top(match)
    mirrored = max(1.0, min(top, top + 1 - value))
    return Rating(*match.span(), (value > mirrored) - (value < mirrored), _respelt(match, mirrored))


def _in_stars(string: str) -> Iterator[Rating]:
    for match in _STARS.finditer(string):
        value, blanks = len(match[1].replace("\ufe0f", "")), len(match[2])
        top = value + blanks if blanks else 5
        if match[0] and top in (5, 10) and value <= top:
            mirrored = min(top, top + 1 - value)
            star = match[1][: len(match[1]) // value] if value else "★"
            new = star * mirrored + "☆" * (top - mirrored) * (star == "★" and value + blanks == top)
            yield Rating(*match.span(), (value > mirrored) - (value < mirrored), [Edit(*match.span(), new, "fill")])


def _emoticons(string: str) -> Iterator[Rating]:
    for match in _EMOTICON.finditer(string):
        polarity, mirrored = _MIRRORED[match[1]]
        yield Rating(*match.span(), polarity, [Edit(*match.span(), mirrored, "fill")])


def rating_scales(string: str) -> dict[Offsets, float]:
    """Each rating's place, and the top of its scale."""
    return {match.span(): _top(match) for match in _matches(string)}


def _matches(string: str) -> Iterator[re.Match[str]]:
    for match in _RATING.finditer(string):
        is_date = _BEFORE_DATE.search(string, max(0, match.start() - 12), match.start())
        # Up to ten stars may be given in praise, where five are the most.
        if _score(match) <= _value(match["top"] or "10") and not is_date and _AFTER.match(string, match.end()):
            yield match


def _score(match: re.Match[str]) -> float:
    return 0.0 if match["minus"] else _value(match["value"])


def _top(match: re.Match[str]) -> float:
    return _value(match["top"] or "5")


def _value(number: str) -> float:
    return float(_WORDS.index(number.lower()) if number.isalpha() else number)


def _respelt(match: re.Match[str], value: float) -> list[Edit]:
    number = like(_WORDS[int(value)], match["value"]) if match["value"][-1].isalpha() else f"{value:g}"
    edits = [Edit(*match.span("value"), number, "fill")]
    group = "stars" if match["stars"] else "alone"
    stars = match[group] or ""
    if stars.lower().startswith(" s") and (new := like("star" if value == 1 else "stars", stars[1:])) != stars[1:]:
        is_modifier = stars[-1] not in "sS" and _MODIFIED.match(match.string, match.end())
        edits += [] if is_modifier else [Edit(match.start(group) + 1, match.end(group), new, "grammar")]
    return edits
