"""The ways that a replacement entity can be read. A tagger can't say, as it has no context to go by."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ...core.tokens import DETERMINERS
from .inflection import form_share, inflect, is_known_name, is_mass, is_plural, needs_determiner
from .lexicon import CACHED_WORDS, FUNCTION_WORDS, look_up
from .wordlists import DAY_ADVERBS, DEGREE_WORDS, NUMBERS, PARTICLES, PREPOSITIONS

Kind = Literal["noun", "verb", "adjective", "adverbial"]

_ADJECTIVE_ENDING = re.compile(r"(?:[^aeiou]y|ful|less|ous|ive|ish|ic|al|an|ese|able|ible|ed|ch|free|proof|like)$")
_VERB_ENDING = re.compile(r"(?:i[sz]e|ify|ed)$")
# A reading with less than this share is dropped: missed rare senses against absurd slots.
MIN_SHARE = 0.16
RARE_PRIOR = math.log(MIN_SHARE / 2)
# The log of the least share of a word's uses that must be a gap's part of speech.
USUAL_USE = -1.5
KIND_OF_TAG: dict[str, Kind] = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverbial"}


@dataclass(frozen=True)
class Reading:
    kind: Kind
    # The entity is `determiner + before + head + after`, spaces included. Only the head is inflected.
    determiner: str
    before: str
    head: str
    after: str
    log_prior: float
    # Whether a noun stays in the singular in a plural's place.
    keeps_number: bool = False

    @property
    def is_name(self) -> bool:
        if self.head.islower():
            return is_known_name(self.head)
        return bool(self.before) if self.head.isupper() else self.head[0].isupper()

    @property
    def is_plural(self) -> bool:
        return is_plural(self.head) and not (self.head.istitle() and self.before and not self.determiner)

    @property
    def is_mass(self) -> bool:
        return is_mass(self.head.lower())

    @property
    def needs_determiner(self) -> bool:
        return not (self.determiner or self.is_name or self.is_plural) and needs_determiner(self.head.lower())

    @property
    def takes_plural(self) -> bool:
        return not (self.determiner or self.is_name or self.is_mass or self.keeps_number)

    def inflected_head(self, tag: str) -> str:
        """The head in the form that a slot with this Penn tag needs."""
        if self.kind == "noun":
            is_inflected = tag in ("NNS", "NNPS") and self.takes_plural and not self.is_plural
            return inflect(self.head, "NNS") if is_inflected else self.head
        tags = look_up(self.head.lower()).tags
        if self.kind == "verb" and tag.startswith("VB") and tag not in tags:
            lemma = next((tags[form] for form in ("VB", "VBD", "VBN", "VBZ", "VBG") if form in tags), self.head)
            return inflect(lemma, tag)
        if self.kind == "adjective" and tag in ("JJR", "JJS") and not self.before and not tags.keys() & {"JJR", "JJS"}:
            return inflect(self.head, tag)
        return self.head

    def bare(self, tag: str) -> str:
        """The inflected entity without its determiner."""
        return self.before + self.inflected_head(tag) + self.after


@lru_cache(CACHED_WORDS)
def read_entity(entity: str) -> tuple[Reading, ...]:
    """The likely readings, likeliest first."""
    words = list(re.finditer(r"\S+", entity))
    lower = [word[0].lower() for word in words]
    shares = _phrase_shares(lower) if len(words) > 1 else _word_shares(entity)
    total = sum(shares.values())
    readings = []
    for kind, share in sorted(shares.items(), key=lambda item: -item[1]):
        if share / total < MIN_SHARE:
            continue
        head = words[_head_index(kind, lower)]
        determined = kind == "noun" and head is not words[0] and _is_determiner(lower)
        start = words[1].start() if determined else 0
        parts = entity[:start], entity[start : head.start()], head[0], entity[head.end() :]
        readings.append(Reading(kind, *parts, math.log(share / total)))
    return tuple(readings)


def _is_determiner(words: list[str]) -> bool:
    counts = (words[0] in NUMBERS or words[0].isdigit()) and (words[0] == "one" or is_plural(words[-1]))
    return words[0] in DETERMINERS or counts


def _head_index(kind: Kind, words: list[str]) -> int:
    if kind == "verb":
        return 0
    # The head of "cup of tea" stands before the preposition.
    joins = [i for i, word in enumerate(words[:-1]) if i and word in PREPOSITIONS and kind == "noun"]
    return joins[0] - 1 if joins else len(words) - 1


def likeliest_kind(word: str) -> Kind:
    return read_entity(word)[0].kind


@lru_cache(CACHED_WORDS)
def suits_tag(words: str, tag: str) -> bool:
    """Whether the last word can fill a gap that has this Penn tag."""
    head = words.rpartition(" ")[2]
    if tag[:2] not in ("NN", "VB", "JJ"):
        return bool(look_up(head).tags) or head in FUNCTION_WORDS
    tag = {"NNP": "NN", "NNPS": "NNS"}.get(tag, tag)
    if len(head) < 3 or tag not in look_up(head).tags or head in FUNCTION_WORDS or head in NUMBERS:
        return False
    # The dictionary also lists rare uses, such as "temporal" as a noun.
    return any(reading.kind == KIND_OF_TAG[tag[:2]] and reading.log_prior > USUAL_USE for reading in read_entity(head))


def _word_shares(word: str) -> dict[Kind, float]:
    """How often a word is each part of speech, judged from how common its inflected forms are."""
    lower = word.lower()
    tags = look_up(lower).tags
    if lower in DAY_ADVERBS:
        return {"adverbial": 1.0, "noun": 0.3}
    if not tags or word.istitle():
        adjective = "JJ" in tags or bool(_ADJECTIVE_ENDING.search(lower))
        verb = word.islower() and bool(_VERB_ENDING.search(lower))
        if not tags or "NN" in tags or "NNS" in tags:
            return {"noun": 1.0, "adjective": float(adjective), "verb": float(verb)}
    noun = tags.get("NN") or tags.get("NNS")
    verb_lemma = next((lemma for tag, lemma in tags.items() if tag.startswith("VB")), None)
    is_adjective = any(tag.startswith("JJ") for tag in tags)
    shares: dict[Kind, float] = {"adjective": float(is_adjective), "adverbial": 0.0}
    if noun:
        plurals = 0.0 if is_mass(noun) else form_share(noun, "NNS")
        shares["noun"] = min(1.0, 0.01 + 3 * plurals) if is_adjective and not is_mass(noun) else 1.0
        # A common plural marks a noun that the dictionary also lists as an adjective, such as "video".
        shares["adjective"] *= max(0.05, 1 - 5 * plurals)
    if verb_lemma:
        # "wedding" and "crowded" are words in their own right more often than verb forms.
        derived = verb_lemma != lower and (tags.get("NN") == lower or tags.get("JJ") == lower)
        in_use = 8 * min(form_share(verb_lemma, "VBD"), form_share(verb_lemma, "VBG"), 1.0)
        shares["verb"] = 0.15 if derived else in_use if noun or is_adjective else 1.0
    if "RB" in tags and not any(shares.values()):
        shares["adverbial"] = 1.0
    return shares if any(shares.values()) else {"noun": 1.0}


def _phrase_shares(words: list[str]) -> dict[Kind, float]:
    first, last = look_up(words[0]).tags, look_up(words[-1]).tags
    if words[0] in PREPOSITIONS:
        return {"adverbial": 1.0}
    graded = words[-2] in DEGREE_WORDS or (words[-2].endswith("ly") and "RB" in look_up(words[-2]).tags)
    if graded and "JJ" in last and (len(words) == 2 or "NN" not in last or words[-2] == "bit"):
        return {"adjective": 1.0}
    if graded and "RB" in last:
        return {"adverbial": 1.0}
    if _is_determiner(words):
        return {"noun": 1.0}
    if any(tag.startswith("VB") for tag in first):
        if words[1] in DETERMINERS or words[-1] in PREPOSITIONS or not first.keys() & {"NN", "NNS", "JJ", "VBG"}:
            return (
                {"verb": 1.0}
                if "VBN" not in first or words[1] in DETERMINERS | PREPOSITIONS
                else {"verb": 1, "noun": 1}
            )
        if words[1] in PARTICLES or (likeliest_kind(words[0]) == "verb" and "VBG" not in first):
            return {"verb": 1.0, "noun": 1.0}
    if words[0] in ("last", "next") or words[-1] == "ago":
        return {"adverbial": 1.0, "noun": 1.0}
    return {"adjective": 1.0, "noun": 0.5} if likeliest_kind(words[-1]) == "adjective" else {"noun": 1.0}
