"""The facts that a model which writes freely must leave alone: prices, numbers, dates and names."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from babel.dates import get_day_names, get_month_names
from spacy.lang.en.lex_attrs import like_num
from spacy.tokens import Span, Token

from ...core.edits import Offsets
from ...core.tokens import offsets
from ..words.lexicon import FUNCTION_WORDS, NEGATIONS
from ..words.wordlists import DAY_ADVERBS, word_set
from .opinions import known_odds
from .rewritable import is_proper
from .text import QUANTITY_LABELS, Text

Fact = Literal["number", "date", "name"]

_CALENDAR = {name.lower() for names in (get_day_names, get_month_names) for name in names(locale="en").values()}
# Without a capital, these are more often verbs.
_ALSO_VERBS = word_set("may march")
_SIGNS = word_set("$ € £ ¥ ₹ %")
_CURRENCIES = word_set("dollar cent euro pound buck quid")
_TIME_OR_PRICE = re.compile(
    r"""\b\d\d?(?::\d\d|[ ]?[ap]\.?m\b) | \b(?:19|20)\d\d\b | \b\d{1,4}[/-]\d\d?[/-]\d{1,4}\b
    | [$£€¥₹][ ]?\w[\d,.]{0,12}(?<!\W)""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r"[\"“][A-Z\d][^\"“”\n]{0,80}[\"”]|[*_][A-Z][^*_\n.!?]{0,80}[*_]")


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


def find_dates_and_prices(text: Text) -> Iterator[Offsets]:
    yield from (match.span() for match in _TIME_OR_PRICE.finditer(text.string))
    for token in text.doc:
        if token.i and token.lower_.removesuffix("s") in _CURRENCIES and token.nbor(-1).like_num:
            yield offsets(text.doc[token.i - 1 : token.i + 1])
        elif kind_of_fact(token.text, is_capital_telling=False) == "date":
            yield offsets(token)


def find_quantities(text: Text) -> Iterator[Offsets]:
    """Those, and every other number with its unit."""
    yield from find_dates_and_prices(text)
    yield from (offsets(token) for token in text.doc if kind_of_fact(token.text, is_capital_telling=False))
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
    yield from (offsets(token) for token in text.doc if _is_plain_name(text, token))
    runs = (list(run) for is_title, run in groupby(text.doc, lambda t: t.is_title and t.text != "I") if is_title)
    spans = [text.doc[run[0].i : run[-1].i + 1] for run in runs]
    spans += [ent for ent in text.doc.ents if ent.label_ not in QUANTITY_LABELS and not ent[-1].is_lower]
    yield from (offsets(span) for span in spans if _is_title(text, span))
    # In quotes a capital marks a title, and between marks of emphasis only if the last word has one too.
    quoted = _QUOTED.finditer(text.string)
    yield from (match.span() for match in quoted if match[0][0] in '"“' or _ends_in_capital(match[0]))


def _ends_in_capital(words: str) -> bool:
    return words.split()[-1][0].isupper()


def _is_plain_name(text: Text, token: Token) -> bool:
    """A tagger takes many an opinion for a name, as in "Terrible!". A subject is none: "Joy was rude"."""
    is_proper_word = text.is_name(token) if token.is_upper else is_proper(text, token)
    if not is_proper_word or token.lower_ == "i" or not any(map(str.isalpha, token.text)):
        return False
    return not known_odds(token.lower_) or (text.is_name(token) and token.dep_ in ("nsubj", "poss"))


def _is_title(text: Text, span: Span) -> bool:
    """Even where its words are opinions, as in "Great Expectations". A heading is none: "Highly Recommended."."""
    is_heading = text.starts_sentence(span[0]) and not any(token.is_alpha for token in text.doc[span.end :][:1])
    marked = [token for token in span if token.is_title and text.case_at(token) == "as_given"]
    return bool(marked) and not is_heading and (len(span) > 1 or text.is_name(span[0]))
