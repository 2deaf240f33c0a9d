"""Plain strings as models read them. Ordinary and pre-tokenised spellings give the same words: "didn't", "did n't"."""

import re
from collections.abc import Iterator, Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from .casing import capitalise

CLITIC = r"(?:n['’]t|['’](?:s|m|re|ve|ll|d))\b"
_LETTERS = r"[\w\u0300-\u036f]+"
_WORD = rf"{_LETTERS}(?:(?:[-'’]|(?<=\d)[.,:/](?=\d)){_LETTERS})*(?: {CLITIC})?"
# A run of marks is one token, so that nothing can be written inside an emoji.
PLAIN_TOKEN = re.compile(rf"{_WORD}|[.!?]+|,|[^\w\s.,!?]+", re.IGNORECASE)
SENTENCE_ENDS = (".", "!", "?")
_CLAUSE_ENDS = (",", ";", ":", "-", "--", "–", "—")
_CLAUSE_STARTS = ("and", "but", "or", "so", "because", "although", "though", "while", "when", "which")
_SPACE = re.compile(r"\s+")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,!?;:](?!\w)|n't|'s\b)")


def tidy(text: str) -> str:
    """`text` with ordinary spacing, which is how a model is shown it, in training and in use."""
    return _SPACE_BEFORE_MARK.sub("", _SPACE.sub(" ", text))


def with_topic(topic: str, text: str) -> str:
    """Naming the topic first draws a model's guesses toward it."""
    return f"{capitalise(topic)}: {text.lstrip()}"


def is_content_word(word: str) -> bool:
    return word.isalpha() and word.lower() not in STOP_WORDS


def spell(token: str) -> str:
    return token[0] if token.startswith(SENTENCE_ENDS) else token.replace(" ", "")


def split_words(text: str) -> list[str]:
    return [spell(token) for token in PLAIN_TOKEN.findall(text)]


def divide_words(words: Sequence[str], longest: int) -> Iterator[slice]:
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
