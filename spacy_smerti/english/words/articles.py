"""The choice of "a" or "an", which goes by sound."""

import re
import unicodedata

from .lexicon import look_up

_SILENT_H = re.compile(r"hour|honest|hono|heir")
_STARTS_WITH_Y_OR_W = re.compile(
    r"eu|ew|onc?e(?![a-z])|ouija|uk|unanim|uni(?![mn]|d[e])|u[bcfgklrstv][aeiou]|u(?![a-z])"
)
# The names of these letters start with a vowel: "an MRI", "an x-ray".
_VOWEL_NAMED_LETTERS = "aefhilmnorsx"
# Capitals that can be pronounced are said as a word: "a NASA probe".
_PRONOUNCEABLE = re.compile(r"[^aeiou]{1,2}[aeiou][a-z]{2,}")


def indefinite_article(following: str) -> str:
    match = re.search(r"\d[\d,]*|[^\W\d_]+", unicodedata.normalize("NFKD", following))
    if not match:
        return "a"
    word = match.group()
    lower = word.lower()
    if word[0].isdigit():
        digits = word.replace(",", "")
        is_year = len(word) == 4 and word.isdigit()
        vowel = word[0] == "8" or (digits[:2] in ("11", "18") and (len(digits) % 3 == 2 or is_year))
    elif _is_spelt_out(word):
        vowel = lower[0] in _VOWEL_NAMED_LETTERS
    else:
        vowel = bool(_SILENT_H.match(lower)) or (lower[0] in "aeiou" and not _STARTS_WITH_Y_OR_W.match(lower))
        vowel = vowel or bool(re.match(r"x[^aeiouy]", lower))
    return "an" if vowel else "a"


def _is_spelt_out(word: str) -> bool:
    lower = word.lower()
    if len(word) == 1 or not re.search("[aeiouy]", lower):
        return True
    return word.isupper() and not look_up(lower).tags and not _PRONOUNCEABLE.fullmatch(lower)
