"""Letter case: what a place in a text asks for, and how new words take it on."""

import re
from typing import Literal

from .wordlists import ARTICLES, PREPOSITIONS

Case = Literal["as_given", "sentence", "title", "upper"]

_SMALL_IN_TITLES = ARTICLES | PREPOSITIONS | {"and", "or"}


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
