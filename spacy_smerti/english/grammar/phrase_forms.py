"""The form of a labelled phrase: what another must share with it to stand in its place."""

import re
from typing import Final

from babel.dates import get_day_names, get_month_names
from spacy.lang.en.lex_attrs import like_num

from ...core.tokens import ARTICLES, POSSESSIVES
from ..words.wordlists import DAY_ADVERBS, PREPOSITIONS

_WORD = re.compile(r"[\w'’]+(?:[.,:/]\d\w*)*|[%$€£¥]")
_WIDTHS: Final = ("wide", "abbreviated")
_CLASSES = {
    "weekday": "|".join(name for width in _WIDTHS for name in get_day_names(width, locale="en").values()),
    "month": "|".join(name for width in _WIDTHS for name in get_month_names(width, locale="en").values()),
    "day": "|".join(sorted(DAY_ADVERBS)),
    "year": r"(1\d|20)\d\d",
    "clock": r"\d\d?(:\d\d)+([ap]m)?|\d\d?[ap]m",
    "date": r"\d+/\d+/\d+",
    "percent": "%|percent",
    "money": "[$€£¥]",
}


def form_of_phrase(phrase: str) -> frozenset[str]:
    """The classes of its words, such as "weekday" or "number". A name has none, even with a number in it."""
    words = _WORD.findall(phrase.lower())
    if not words:
        return frozenset(["symbol"])
    classes = [name for word in words if (name := _class_of(word))]
    is_name = any(word.istitle() and not _class_of(word.lower()) for word in _WORD.findall(phrase)[1:])
    form = set() if is_name else set(classes)
    if words[0] in PREPOSITIONS and phrase[0].islower():
        form.add("preposition")
    if words[-1] in POSSESSIVES or phrase.endswith(("'s", "’s", "s'", "s’")):
        form.add("possessive")
    return frozenset(form)


def _class_of(word: str) -> str | None:
    named = (name for name, pattern in _CLASSES.items() if re.fullmatch(pattern, word, re.IGNORECASE))
    return next(named, "number" if like_num(word) else None)


def bare_phrase(phrase: str) -> str:
    """Without case, spacing and punctuation, which belong to the place that it stands in."""
    return " ".join(_WORD.findall(phrase.lower()) or phrase.split())


def shortenings(name: str) -> set[str]:
    """The bare phrases that may stand for a name: "quill", "nora" and "nq" for Nora Quill."""
    words = bare_phrase(name).split()
    if name.islower() or len(words) < 2:
        return set()
    initials = "".join(word[0] for word in words if word not in PREPOSITIONS | ARTICLES | {"and"})
    return {initials, *(" ".join(part) for cut in range(1, len(words)) for part in (words[:cut], words[cut:]))}
