"""The facts that a model which writes freely must leave alone: prices, numbers, dates and names."""

import re
from collections.abc import Iterator
from typing import Literal

from babel.dates import get_day_names, get_month_names
from spacy.lang.en.lex_attrs import like_num

from ...core.edits import Offsets
from ...core.tokens import offsets
from ..words.lexicon import FUNCTION_WORDS, NEGATIONS
from ..words.wordlists import DAY_ADVERBS, word_set
from .rewritable import is_proper
from .text import QUANTITY_LABELS, Text

Fact = Literal["number", "date", "name"]

_CALENDAR = {name.lower() for names in (get_day_names, get_month_names) for name in names(locale="en").values()}
# Without a capital, these are more often verbs.
_ALSO_VERBS = word_set("may march")
_SIGNS = word_set("$ € £ ¥ ₹ %")
_CURRENCIES = word_set("dollar cent euro pound buck quid")
_QUOTED = re.compile(r"[\"“*_][A-Z][^\"“”*_\n.!?]{0,80}[\"”*_]")


def kind_of_fact(word: str, *, is_capital_telling: bool) -> Fact | None:
    """By the word alone, for a text with no analysis. A capital tells nothing at a sentence's start."""
    lower = word.lower()
    # "One" is mostly a pronoun, so it is left to the entity recogniser.
    if (like_num(lower) and lower != "one") or lower in _SIGNS or any(map(str.isdigit, word)):
        return "number"
    if lower in DAY_ADVERBS or (lower.removesuffix("s") in _CALENDAR and word not in _ALSO_VERBS):
        return "date"
    is_capitalised = is_capital_telling and word != lower and not word.isupper() and lower not in NEGATIONS
    return "name" if is_capitalised and re.split("['’]", lower)[0] not in FUNCTION_WORDS else None


def find_quantities(text: Text) -> Iterator[Offsets]:
    """Numbers with their units, and dates."""
    for token in text.doc:
        is_currency = token.i and token.lower_.removesuffix("s") in _CURRENCIES and token.nbor(-1).like_num
        if is_currency or kind_of_fact(token.text, is_capital_telling=False):
            yield offsets(token)
    for entity in text.doc.ents:
        if entity.label_ in QUANTITY_LABELS and (entity.label_ != "DATE" or _is_exact(entity.text)):
            yield from (offsets(token) for token in entity if token.lower_ not in FUNCTION_WORDS)


def _is_exact(date: str) -> bool:
    """ "Last week" is, and the "all week" that a battery lasts is not."""
    words = date.split()
    return any(
        kind_of_fact(word, is_capital_telling=False) or word.lower() in ("last", "next", "ago") for word in words
    )


def find_names(text: Text) -> Iterator[Offsets]:
    """Titles too, with the small words inside them."""
    named = [token for token in text.doc if is_proper(text, token) and token.lower_ != "i" and not token.is_upper]
    yield from map(offsets, named)
    yield from (offsets(token) for token in text.doc if token.is_upper and text.is_name(token))
    for entity in text.doc.ents:
        if entity.label_ not in QUANTITY_LABELS and len(entity) > 1 and not entity[-1].is_lower:
            yield offsets(entity)
    yield from (
        match.span()
        for match in _QUOTED.finditer(text.string)
        if match[0].split()[-1][0].isupper() or " " not in match[0]
    )
