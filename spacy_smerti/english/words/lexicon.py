"""What is known of a word on its own: its forms, how common it is, and whether it is safe to write."""

import math
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import wordfreq
from spacy.lang.en.stop_words import STOP_WORDS
from vaderSentiment.vaderSentiment import BOOSTER_DICT, NEGATE, SentimentIntensityAnalyzer

from .word_forms import lemminflect
from .wordlists import (
    CONTENT_STOP_WORDS,
    MODERN_NOUNS,
    MORE_FUNCTION_WORDS,
    MORE_NEGATIONS,
    OFFENSIVE,
    OFFENSIVE_STEMS,
)

NEGATIONS = frozenset(NEGATE) | MORE_NEGATIONS
FUNCTION_WORDS = (frozenset(STOP_WORDS) - CONTENT_STOP_WORDS) | MORE_FUNCTION_WORDS
# How far down the frequency list steering looks for related words: rarer words against first-use time.
N_COMMON_WORDS = 40_000
CACHED_WORDS = 2**16
RAREST = 1e-8
# VADER's own cut between a neutral text and a positive or negative one.
NEUTRAL_BAND = 0.05


class Entry(NamedTuple):
    # Penn tags that the word can carry, each with the lemma that it then has.
    tags: dict[str, str]
    lemmas: frozenset[str]
    log_frequency: float


@lru_cache(CACHED_WORDS)
def look_up(word: str) -> Entry:
    """`word` is in lower case. One that the dictionary lacks has no tags."""
    tags: dict[str, str] = {}
    for pos, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas:
            for tag, forms in lemminflect.getAllInflections(lemma, pos).items():
                # The dictionary lists a mass noun among its own plurals.
                if word in forms and (tag != "NNS" or word != lemma or forms[0] == word):
                    tags.setdefault(tag, lemma)
    if "VBD" in tags and "VBN" not in lemminflect.getAllInflections(tags["VBD"], "VERB"):
        tags["VBN"] = tags["VBD"]
    if word in MODERN_NOUNS:
        tags["NN"] = word
    elif word.removesuffix("s") in MODERN_NOUNS:
        tags["NNS"] = word[:-1]
    return Entry(tags, frozenset([word, *tags.values()]), math.log(frequency(word)))


def frequency(word: str) -> float:
    return wordfreq.get_frequency_dict("en").get(word, RAREST)


def common_words() -> list[str]:
    words = wordfreq.top_n_list("en", N_COMMON_WORDS)
    return [word for word in words if word.isascii() and word.isalpha() and look_up(word).tags]


@cache
def _vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def valence(word: str) -> float:
    """From -4 to 4; 0 for a word that carries no sentiment."""
    return _vader().lexicon.get(word, 0.0)


def polarity(text: str) -> int:
    compound = _vader().polarity_scores(text)["compound"]
    return (compound >= NEUTRAL_BAND) - (compound <= -NEUTRAL_BAND)


def carries_sentiment(word: str) -> bool:
    return bool(valence(word)) or word in NEGATIONS or word in BOOSTER_DICT


@lru_cache(CACHED_WORDS)
def is_offensive(word: str) -> bool:
    """An obscenity or a slur. better-profanity also lists everyday words that have a rude sense, such as "pot" and
    "screw". So its list decides only for what the dictionary lacks, and ours for the rest.
    """
    entry = look_up(word)
    forms = entry.lemmas if entry.tags else {word, word.removesuffix("s")}
    is_listed = not entry.tags and not _offensive_words().isdisjoint(forms)
    return is_listed or word.startswith(OFFENSIVE_STEMS) or not OFFENSIVE.isdisjoint(forms)


@cache
def _offensive_words() -> frozenset[str]:
    # Importing the package would build a leetspeak matcher, which a list of dictionary words doesn't need.
    package = find_spec("better_profanity")
    assert package is not None and package.origin is not None
    listed = Path(package.origin).with_name("profanity_wordlist.txt").read_text(encoding="utf-8")
    return frozenset(listed.lower().splitlines())
