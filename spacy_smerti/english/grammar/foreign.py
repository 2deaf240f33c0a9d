"""Telling a text in another language from English, however short, misspelt or mixed."""

import re
from functools import cache
from typing import Any

from ..words.lexicon import FUNCTION_WORDS, look_up
from .text import VERBATIM

# With this share of its words in the dictionary, a text is English whatever else it holds.
ENGLISH_SHARE = 0.4
# Fewer words in our alphabet may as well be a name or a dish.
MIN_WORDS = 4
# How much likelier than English another language must be.
MIN_ODDS = 100
# The identifier needs no more.
MAX_CHARACTERS = 5000
# Its code for what is no language at all.
_NO_LANGUAGE = "zxx"
_LATIN = re.compile("[a-z\u00df-\u024f]*")
_LETTERS = re.compile(r"[^\W\d_]+")


def is_foreign(string: str) -> bool:
    visible = VERBATIM.sub(" ", string).lower()
    words = [letters[0] for piece in visible.split() if (letters := _LETTERS.search(piece))]
    if len(words) < MIN_WORDS and _LATIN.fullmatch("".join(words)):
        return False
    if sum(word in FUNCTION_WORDS or bool(look_up(word).tags) for word in words) >= ENGLISH_SHARE * len(words):
        return False
    ranking = _identifier().rank(visible[:MAX_CHARACTERS])
    language, chance = ranking[0]
    return language != _NO_LANGUAGE and chance > MIN_ODDS * dict(ranking)["en"]


@cache
def _identifier() -> Any:
    """It takes 100 MB, and most English never gets this far."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
