"""What the evaluation asks of English: one spelling for every system's text, and the words that make test entities."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import wordfreq

from ...core.tokens import ARTICLES, POSSESSIVES
from .lexicon import RAREST, look_up
from .wordlists import word_set

# What is written against the word before it, and is a token of its own.
_ATTACHED = re.compile(r"[.,!?;:]+|(?:n't|'s|'m|'re|'ve|'ll|'d)\b")
_LOOSE_SPACE = re.compile(f" (?={_ATTACHED.pattern})")
_KIND_OF_BASE_FORM = {"NN": "noun", "VB": "verb", "VBP": "verb", "JJ": "adjective"}
_KIND_OF_PHRASE = {
    **dict.fromkeys(["NN NN", "JJ NN"], "noun"),
    **dict.fromkeys(["VB RP", "VB NN", "VB NNS", "VB DT NN"], "verb"),
    "RB JJ": "adjective",
}
# What grammar repair may add, drop or change.
_REPAIRABLE = (
    ARTICLES
    | POSSESSIVES
    | word_set("this that these those some any one he him she it they them")
    | word_set("am is are was were be s has have had do does did")
    | word_set("across at by down for from in into of off on out over through to under up with")
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|e[ds]?|s)$")


def normalise(text: str) -> str:
    """One case and one spacing, so that a system gains nothing from either."""
    return _LOOSE_SPACE.sub("", " ".join(text.lower().replace("’", "'").split()))


def space_tokens(text: str) -> str:
    """The normalised text with spaces between its tokens, as published corpora of reviews have them."""
    return " ".join(_ATTACHED.sub(r" \g<0> ", normalise(text)).split())


def unigram_probability(word: str) -> float:
    """Unlike the lexicon's table, this also knows numbers and contractions."""
    return wordfreq.word_frequency(word, "en", minimum=RAREST)


def possible_lemmas(word: str) -> frozenset[str]:
    return look_up(word.removesuffix("'s")).lemmas


def stem(word: str) -> str:
    """The same for a noun's or a verb's forms, regular or not. Endings go too, as the dictionary lacks many words."""
    tags = look_up(word).tags
    return _ENDING.sub("", tags.get("NN") or tags.get("NNS") or tags.get("VBD") or tags.get("VBG") or word)


def is_repairable(word: str) -> bool:
    return word in _REPAIRABLE


def entity_phrases(run: Sequence[Any]) -> Iterator[tuple[str, Sequence[Any]]]:
    """The base forms and short phrases in a run of tagged words, each after its part of speech."""
    for start, first in enumerate(run):
        if first.kind and first.tag in _KIND_OF_BASE_FORM:
            yield _KIND_OF_BASE_FORM[first.tag], [first]
        for words in (run[start : start + size] for size in (2, 3) if start + size <= len(run)):
            kind = _KIND_OF_PHRASE.get(" ".join(word.tag for word in words))
            if kind and all(word.kind or word.tag in ("RP", "RB") or word.lower in ARTICLES for word in words):
                yield kind, words
