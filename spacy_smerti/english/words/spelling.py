"""Writing the words of a model that knows neither case nor spacing, as a sentence writes its own."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from ...core.tokens import is_word
from .articles import indefinite_article
from .casing import capitalise
from .lexicon import CACHED_WORDS, is_offensive
from .strings import CLITIC

# No digits or underscores: a number is a fact, and "_num_" is a corpus's stand-in for one.
PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_DETACHED = re.compile(rf" (?:[.,!?](?!\S)|{CLITIC})", re.IGNORECASE)
_ATTACHED = re.compile(rf"\w(?:[.,!?](?!\S)|{CLITIC})", re.IGNORECASE)


@lru_cache(CACHED_WORDS)
def may_write(word: str) -> bool:
    if not PLAIN_WORD.fullmatch(word):
        return word == ","
    parts = [word.lower(), *re.split("[-'’]", word.lower())]
    # Some corpora come with "<unk>" in them.
    return not any(part == "unk" or is_offensive(part) for part in parts)


class Spelling:
    def __init__(self, sentence: str) -> None:
        self._is_tokenised = bool(_DETACHED.search(sentence)) and not _ATTACHED.search(sentence)
        self._is_lower = sentence.islower()
        self._apostrophe = "’" if "’" in sentence else "'"

    def space_before(self, word: str) -> str:
        return "" if word == "," and not self._is_tokenised else " "

    def phrase(self, words: Sequence[str], next_word: str, names: Mapping[str, str]) -> str:
        """`names` has the spelling of those `words` that keep their capitals."""
        phrase = ""
        for word, following in pairwise([*words, next_word]):
            if word in ("a", "an") and is_word(following):
                word = indefinite_article(following)
            word = names.get(word, word).replace("’", "'")
            if word.partition("'")[0] == "i":
                word = capitalise(word)
            if self._is_tokenised:
                word = re.sub(rf"(?<=\w)(?={CLITIC}$)", " ", word)
            phrase += self.space_before(word) + word.replace("'", self._apostrophe)
        return phrase.lstrip().lower() if self._is_lower else phrase.lstrip()
