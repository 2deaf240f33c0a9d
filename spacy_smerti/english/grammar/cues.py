"""A text as the words and set phrases that could signal an attribute, each with the negation that governs it.

It needs no tagger, so a training corpus and a candidate rewrite are read alike, and quickly.
"""

import re
from functools import cache
from typing import NamedTuple

from ...core.edits import Offsets
from ..words.opposites import senses
from ..words.wordlists import word_set

NEGATORS = word_set(
    "not n't no never nothing none nobody without hardly barely scarcely rarely seldom neither nor cannot"
)
# Negated auxiliaries as people type them in haste.
RUN_TOGETHER = word_set(
    "dont doesnt didnt isnt wasnt arent werent cant wont wouldnt couldnt shouldnt havent hasnt hadnt aint"
)
# How many words a negation reaches over.
SCOPE = 6
LONGEST_PHRASE = 5

_TOKEN = re.compile(r"\w+?(?=n['’]t\b)|n['’]t\b|['’](?:s|m|re|ve|ll|d)\b|\w+(?:-\w+)*|[.,;:!?()]", re.IGNORECASE)
# Marks, conjunctions and the subjects that start another clause.
_ENDS_SCOPE = word_set(". , ; : ! ? ( ) and but because although though while since when until yet if i we they he she")
# After these, a negation strengthens: "never been so happy", "couldn't ask for better", "not only cheap".
_INTENSIFIERS = {
    "never": word_set("so such more better worse"),
    "could": word_set("more better worse happier nicer friendlier easier enough"),
    "ca": word_set("wait beat enough"),
}
_IDIOMS = ("not only ", "not to mention ", "nothing but ", "no doubt ", "without a doubt ", "no matter ", "no wonder ")


class Cue(NamedTuple):
    start: int
    end: int
    # In lower case, with single spaces.
    words: str
    negation: Offsets | None = None

    @property
    def feature(self) -> str:
        return negated(self.words) if self.negation else self.words


def negated(words: str) -> str:
    return f"!{words}"


def is_negator(word: str) -> bool:
    return word in NEGATORS or word in RUN_TOGETHER


def read_cues(text: str, offset: int = 0) -> list[Cue]:
    """`offset` is added to each position. A negation that only strengthens is no cue."""
    matches = list(_TOKEN.finditer(text))
    words = [match[0].lower().replace("’", "'") for match in matches]
    cues: list[Cue] = []
    negation, reach, index = None, 0, 0
    while index < len(words):
        word, length = words[index], _phrase_length(words, index)
        start, end = offset + matches[index].start(), offset + matches[index + length - 1].end()
        if length == 1 and word in _ENDS_SCOPE:
            negation = None
            cues += [Cue(start, end, word)] if word.isalpha() else []
        elif length == 1 and is_negator(word):
            negation, reach = None if _strengthens(words, index) else (start, end), index + SCOPE
            cues += [Cue(start, end, "not" if word == "n't" or word in RUN_TOGETHER else word)] if negation else []
        else:
            cues.append(Cue(start, end, " ".join(words[index : index + length]), negation if index <= reach else None))
        index += length
    return cues


def _strengthens(words: list[str], index: int) -> bool:
    before = {"can": "ca", "cant": "ca", "cannot": "ca", "couldnt": "could"}
    keys = [before.get(word, word) for word in words[max(0, index - 1) : index + 1]]
    following = words[index + 1 : index + 1 + SCOPE]
    following = following[: next((n for n, word in enumerate(following) if word in _ENDS_SCOPE), SCOPE)]
    if f"{' '.join(words[index : index + 3])} ".startswith(_IDIOMS):
        return True
    if index == 1 and words[index] == "n't" and words[-1] == "?":
        return True
    return any(not _INTENSIFIERS[key].isdisjoint(following) for key in keys if key in _INTENSIFIERS)


def _phrase_length(words: list[str], index: int) -> int:
    if words[index] in _phrase_starts():
        for length in range(min(LONGEST_PHRASE, len(words) - index), 1, -1):
            if " ".join(words[index : index + length]) in senses():
                return length
    return 1


@cache
def _phrase_starts() -> frozenset[str]:
    return frozenset(form.partition(" ")[0] for form in senses() if " " in form)
