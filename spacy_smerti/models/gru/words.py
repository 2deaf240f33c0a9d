"""How the model divides a text. Ordinary and pre-tokenised spellings give the same words: "didn't", "did n't"."""

import re
from collections.abc import Iterator, Sequence

CLITIC = r"(?:n['’]t|['’](?:s|m|re|ve|ll|d))\b"
_LETTERS = r"[\w\u0300-\u036f]+"
_WORD = rf"{_LETTERS}(?:(?:[-'’]|(?<=\d)[.,:/](?=\d)){_LETTERS})*(?: {CLITIC})?"
# A run of marks is one token, so that nothing can be written inside an emoji.
TOKEN = re.compile(rf"{_WORD}|[.!?]+|,|[^\w\s.,!?]+", re.IGNORECASE)
SENTENCE_ENDS = (".", "!", "?")
_CLAUSE_ENDS = (",", ";", ":", "-", "--", "–", "—")
_CLAUSE_STARTS = ("and", "but", "or", "so", "because", "although", "though", "while", "when", "which")


def spell(token: str) -> str:
    return token[0] if token.startswith(SENTENCE_ENDS) else token.replace(" ", "")


def split(text: str) -> list[str]:
    return [spell(token) for token in TOKEN.findall(text)]


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def pieces(words: Sequence[str], longest: int) -> Iterator[slice]:
    """Divide `words` into runs of at most `longest`, where a sentence or else a clause ends, if one does."""

    def fitness(cut: int) -> tuple[bool, bool, bool, int]:
        last = words[cut - 1]
        return last in SENTENCE_ENDS, last in _CLAUSE_ENDS, words[cut].lower() in _CLAUSE_STARTS, cut

    # A piece of a word or two says too little to be rewritten.
    shortest = 1 + longest // 5
    start = 0
    while len(words) - start > longest:
        end = max(range(start + shortest, min(start + longest, len(words) - shortest) + 1), key=fitness)
        yield slice(start, end)
        start = end
    if words:
        yield slice(start, len(words))
