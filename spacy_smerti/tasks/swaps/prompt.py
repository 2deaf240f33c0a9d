"""How the model is asked whom a word means, in training and in use. It answers with one word of a name, or a noun."""

import re

from ...core.edits import Offsets
from ...english.words.strings import tidy

# The answers for a word such as "French" or "white", where it has one of these senses.
PEOPLE, LANGUAGE = "people", "language"
# The question comes up to seven words after the word, while that is still fresh.
_ONWARD = re.compile(r"[^\s.!?]{0,30}(?:\s+[^\s.!?]{1,30}){0,7}[.!?]?")
_WORD_BEFORE = re.compile(r"\S{0,30}\s*\Z")


def context_of(passage: str, where: Offsets, *, looks_ahead: bool) -> str:
    """It `looks_ahead` to the end for someone who is named only later."""
    onward = _ONWARD.match(passage, where[1])
    return tidy(passage if looks_ahead or not onward else passage[: onward.end()]).strip()


def asking(passage: str, where: Offsets, *, looks_ahead: bool) -> str:
    """The questions about one passage start alike, so it is read once."""
    start, end = where
    before = _WORD_BEFORE.search(passage, max(0, start - 40), start)
    words = tidy(passage[before.start() if before else start : end]).strip()
    return f"{context_of(passage, where, looks_ahead=looks_ahead)} [ {words} ="
