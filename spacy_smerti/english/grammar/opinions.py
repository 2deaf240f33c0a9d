"""Praise and blame: how far a word is known to be either, which sense a sentence uses, and its opposites there."""

from collections.abc import Sequence
from itertools import zip_longest

from spacy.tokens import Span, Token

from ..words.lexicon import look_up, valence
from ..words.opposites import Sense, senses
from ..words.wordlists import EXTREME_ADJECTIVES, GRUDGING, word_set
from .cues import is_negator
from .text import Text

POLARITY_OF_LABEL = {"positive": 1, "negative": -1}
# Said first, these make a language model expect the polarity.
POLARITY_PROMPTS = {1: "Excellent! ", -1: "Terrible! ", 0: ""}
# What is known beforehand, as log odds of positive against negative.
PLAIN_WORD, WEAK_WORD, NEGATOR, PER_VALENCE = 2.0, 1.0, -1.5, 0.4
# The commonest praise and blame is the least mistakable: so much more for each nat above this log frequency.
PER_COMMONNESS, UNCOMMON = 0.3, -12.0
# What a negation multiplies praise and blame by: "not good" says more than "not bad".
NEGATED_PRAISE, NEGATED_BLAME = -0.8, -0.5
# VADER scores these, but in most texts they are no verdict.
NEUTRAL = word_set("like no want please sure party pretty help play yes yeah fire cut pay share ok thank thanks")
_BEFORE_VERBS = word_set("i we you they it and but , just really highly definitely absolutely totally")


def known_odds(feature: str) -> float:
    words = feature.removeprefix("!")
    if is_negator(words):
        return NEGATOR
    if words in GRUDGING:
        return -WEAK_WORD
    if words in senses():
        commonness = max(0.0, look_up(words).log_frequency - UNCOMMON)
        plain = PLAIN_WORD + PER_VALENCE * abs(valence(words)) + PER_COMMONNESS * commonness
        odds = max((sense.polarity * (WEAK_WORD if sense.is_weak else plain) for sense in senses()[words]), key=abs)
    else:
        odds = 0.0 if words in NEUTRAL else PER_VALENCE * valence(words)
    return odds if words == feature else odds * (NEGATED_PRAISE if odds > 0 else NEGATED_BLAME)


def plain_polarity(words: str) -> int:
    """1 or -1 for listed words that are praise or blame whatever they are said of."""
    odds = known_odds(words) if words in senses() else 0
    return (odds > WEAK_WORD) - (odds < -WEAK_WORD)


def form_of(feature: str) -> str:
    return " ".join(sorted(look_up(feature.removeprefix("!")).tags))


def senses_in_use(text: Text, sentence: Span, span: Span, tag: str, listed: Sequence[Sense]) -> list[Sense]:
    """Those that suit the tag. The tagger errs on fragments such as "love it", so a plain word may overrule it."""
    before = text.lower[span.start - 1] if span.start > sentence.start else ""
    if (before, span.text.lower()) == ("as", "well"):
        return []
    # "Broken" and "welcoming" are plainer as adjectives than as verbs.
    if tag in ("VBN", "VBG") and (adjectives := [sense for sense in listed if sense.tag == "JJ" and not sense.is_weak]):
        return adjectives
    if exact := [sense for sense in listed if sense.tag in (tag, "", "VB" if tag == "VBP" else "")]:
        return exact
    is_degree = tag == "RB" and span.root.head.i == span.end and span.root.head.tag_ in ("JJ", "RB")
    may_be_verb = tag.startswith("VB") or (tag != "IN" and (not before or before in _BEFORE_VERBS))
    loose = [
        sense
        for sense in listed
        if (not sense.is_weak or len(span) > 1 or tag in ("VBN", "VBD"))
        and not is_degree
        and (may_be_verb or not sense.tag.startswith("VB"))
    ]
    return [sense for sense in loose if sense.tag == loose[0].tag]


def opposites_at(text: Text, span: Span, used: Sequence[Sense]) -> list[str]:
    """Those of all the senses that suit the place, likeliest first."""
    barred = EXTREME_ADJECTIVES if text.lower[span.start - 1] in ("very", "too") else ()
    ranked = (word for row in zip_longest(*(sense.opposites for sense in used)) for word in row)
    return [word for word in dict.fromkeys(ranked) if word and word not in barred]


def is_asserted(token: Token, *, as_blame: bool) -> bool:
    """Whether a word is what its clause says: "the soup was cold" and "the zip broke", but not "a cold beer"."""
    if token.pos_ == "VERB" and token.tag_ != "VBN":
        return as_blame and all(child.dep_ != "dobj" for child in token.children)
    roles = {word.dep_ for word in (token, *token.conjuncts)}
    return token.tag_ in ("JJ", "VBN") and not roles.isdisjoint(("acomp", "oprd", "ROOT", "conj"))


def is_neutral_noun(text: Text, token: Token) -> bool:
    return text.kind(token) == "noun" and not (token.lower_ in senses() or valence(token.lower_))
