"""The particulars that a rewrite of an opinion must keep: names, titles, dates, times and prices."""

import re
from collections.abc import Iterator
from itertools import groupby

from spacy.tokens import Token

from ....core.edits import Offsets
from ....core.tokens import offsets
from ....english.grammar.dates import DAY
from ....english.grammar.sites import has_name
from ....english.grammar.text import Text

_PARTICULAR = re.compile(
    rf"""(?i:\b(?:{DAY})s?\b | \b\d\d?(?::\d\d|[ ]?[ap]\.?m\b) | \b\d[\d,.]{{0,12}}[ ](?:dollars|euros|pounds|bucks)\b)
    | [$£€¥][ ]?\w[\d,.]{{0,12}}(?<!\W) | \b(?:19|20)\d\d\b | \b\d{{1,4}}[/-]\d\d?[/-]\d{{1,4}}\b
    | ["“][A-Z0-9][^"“”\n]{{0,60}}["”]""",
    re.VERBOSE,
)


def particulars(text: Text) -> list[Offsets]:
    return [*(match.span() for match in _PARTICULAR.finditer(text.string)), *_names(text)]


def _names(text: Text) -> Iterator[Offsets]:
    """A run of capitals is a name even where its words are opinions, as in "Great Expectations"."""
    for is_capitalised, group in groupby(text.doc, _is_capitalised):
        tokens = list(group)
        span = text.doc[tokens[0].i : tokens[-1].i + 1]
        inner = [token for token in span if text.case_at(token) == "as_given"] if is_capitalised else []
        is_heading = text.starts_sentence(span[0]) and not any(token.is_alpha for token in text.doc[span.end :][:1])
        if inner and not is_heading and (len(span) > 1 or has_name(text, span)):
            yield offsets(span)


def _is_capitalised(token: Token) -> bool:
    return token.is_title and token.text != "I"
