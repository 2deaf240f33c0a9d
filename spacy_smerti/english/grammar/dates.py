"""A date's other spellings, and the preposition that it takes: "on Monday", "in May", and none for "last week"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from babel.dates import format_date, get_day_names, get_month_names
from spacy.tokens import Span

from ...core.edits import Edit
from ..words.casing import like
from .agreement import delete
from .text import Text

DAY = "|".join(get_day_names(locale="en").values())
_MONTH = "|".join(name for width in ("wide", "abbreviated") for name in get_month_names(width, locale="en").values())
_NUMBER = r"\d\d?(?:st|nd|rd|th)?"
_PERIOD = "day|night|week|weekend|month|quarter|year|morning|afternoon|evening|spring|summer|autumn|fall|winter"
_FORMS = {
    "": rf"(?:last|next|this|every) (?:{_PERIOD}|{DAY}|{_MONTH})|(?:yesterday|today|tonight|tomorrow)\b.*|.* ago",
    "on": rf"(?:{DAY})s?\b.*|(?:(?:the )?{_NUMBER} (?:of )?(?:{_MONTH})|(?:{_MONTH})\.? {_NUMBER})(?:,? \d{{4}})?"
    r"|\d{1,4}[/-]\d\d?[/-]\d{1,4}",
    "in": rf"(?:{_MONTH})(?: \d{{4}})?"
    r"|(?:the )?(?:(?:19|20)\d\ds?|spring|summer|autumn|winter|morning|afternoon|evening)",
    "at": r"noon|midnight|dawn|dusk|night|\d\d?(?::\d\d| o'clock|(?:[:.]\d\d)? ?[ap]\.?m\.?)",
}
_SPELLINGS = [
    *(form.replace("M", month) for form in ("M d, y", "M d y", "d M y") for month in ("MMM", "MMM.", "MMMM")),
    *("y-MM-dd", "d/M/y", "dd/MM/y", "M/d/y", "MM/dd/y"),
]


def preposition_for(words: str) -> str | None:
    """None for words that are no date."""
    return next((word for word, form in _FORMS.items() if re.fullmatch(form, words, re.IGNORECASE)), None)


def agree_preposition(text: Text, span: Span, new: str) -> Iterator[Edit]:
    was, wanted = preposition_for(" ".join(span.text.split())), preposition_for(new)
    if was is None or wanted is None or was == wanted or span.root.dep_ in ("compound", "nummod", "poss"):
        return
    before = span[0].nbor(-1) if span.start else None
    if before is not None and before.lower_ in _FORMS:
        yield text.edit(before, like(wanted, before.text)) if wanted else delete(before)
    elif not was and span.root.dep_ in ("npadvmod", "advmod"):
        yield Edit(span.start_char, span.start_char, f"{wanted} ", "grammar")


def other_spellings(old: str, new: str) -> dict[str, str]:
    """The other ways to write a date, a month or a weekday, each with `new` written in that way."""
    for get_names in (get_month_names, get_day_names):
        short = dict(zip(*(get_names(width, locale="en").values() for width in ("wide", "abbreviated")), strict=True))
        if old in short and new in short and short[old] != old:
            return {f"{short[old]}.": short[new] + "." * (short[new] != new), short[old]: short[new]}
    was, now = _read_date(old), _read_date(new)
    if was is None or now is None:
        return {}
    return {format_date(was, form, locale="en"): format_date(now, form, locale="en") for form in _SPELLINGS}


def _read_date(words: str) -> date | None:
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?|[,.]", "", words)
    for form in ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%Y-%m-%d"):
        with suppress(ValueError):
            return datetime.strptime(plain, form).date()
    return None
