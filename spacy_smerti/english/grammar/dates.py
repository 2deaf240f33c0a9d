"""The preposition that a date or a time takes: "on Monday", "in May", "at noon", and none for "last week"."""

import re
from collections.abc import Iterator

from babel.dates import get_day_names, get_month_names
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
