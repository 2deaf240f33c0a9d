"""Letter case: what a place in a text asks for, and how new words take it on."""

import re
from typing import Literal

from spacy.tokens import Token

from ...core.tokens import ARTICLES
from .wordlists import PREPOSITIONS

Case = Literal["as_given", "sentence", "title", "upper"]

_SMALL_IN_TITLES = ARTICLES | PREPOSITIONS | {"and", "or"}
# How many tokens on each side show whether a word stands in a headline or in a run of capitals.
CASE_WINDOW = 10


def style_around(token: Token) -> Case | None:
    """The case of the words around, where all share one."""
    around = token.doc[max(0, token.i - CASE_WINDOW) : token.i + CASE_WINDOW + 1]
    words = [word for word in around if word.is_alpha and word.i != token.i and len(word) > 1]
    if words and all(word.is_upper for word in words):
        return "upper"
    long_words = [word for word in words if len(word) > 3 and word.lower_ not in _SMALL_IN_TITLES]
    return "title" if len(long_words) > 1 and not any(word.is_lower for word in long_words) else None


def apply_case(text: str, case: Case) -> str:
    if case == "upper":
        return text.upper()
    if case == "title":
        text = re.sub(r"\S+", lambda word: word[0] if word[0] in _SMALL_IN_TITLES else capitalise(word[0]), text)
    return text if case == "as_given" else capitalise(text)


def capitalise(text: str) -> str:
    """A first word with capitals of its own keeps them: iPhone, eBay."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() else text


def like(text: str, model: str) -> str:
    """A function word in the case of the one that it replaces."""
    if model.isupper() and len(model) > 1:
        return text.upper()
    return capitalise(text) if model[:1].isupper() else text
