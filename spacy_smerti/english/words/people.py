"""Words for people: which nouns name one, the gender that a noun or a title states, and the parts of a name."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import nameparser

from .inflection import inflect
from .lexicon import CACHED_WORDS, look_up

GENDERS = ("he", "she", "they")
# A word for each of those, which WordNet doesn't link. Where a word is in two rows, the first counts. Model-written.
_ROWS = """man woman person, boy girl child, gentleman lady person, guy woman person, lad lass child,
    male female person, husband wife spouse, boyfriend girlfriend partner, fiancé fiancée partner, groom bride partner,
    widower widow survivor, father mother parent, dad mom parent, dad mum parent, daddy mommy parent,
    son daughter child, brother sister sibling, uncle aunt relative, nephew niece relative, grandpa grandma grandparent,
    king queen monarch, prince princess royal, emperor empress monarch, duke duchess noble, monk nun monastic,
    waiter waitress server, landlord landlady owner, actor actress actor, host hostess host, hero heroine hero,
    headmaster headmistress head, mr ms mx, mr mrs mx, mr miss mx, sir dame mx, sir madam mx, lord lady mx"""
_COUNTERPARTS = [row.split() for row in _ROWS.split(",")]
# These are said of anyone, though they have a female form.
_UNMARKED = ("actor", "host", "hero", "landlord")
_PREFIXES = ("", "grand", "step", "god", "school", "ex-")


class Name(NamedTuple):
    title: str
    given: str
    family: str
    # All but the title.
    bare: str


@cache
def nouns(kind: str) -> frozenset[str]:
    """WordNet's words of one kind: person, female, male, group, place or thing."""
    return frozenset(_listed()[kind])


@cache
def _listed() -> dict[str, list[str]]:
    listed: dict[str, list[str]] = defaultdict(list)
    for line in files("spacy_smerti.english").joinpath("data", "nouns.txt").read_text(encoding="utf-8").splitlines():
        kind, _, words = line.partition(": ")
        listed[kind] += words.split()
    return listed


def singular(noun: str) -> str:
    lower = noun.lower().rstrip(".")
    tags = look_up(lower).tags
    return tags.get("NNS", lower) if tags else lower.removesuffix("s") if lower[:-1] in nouns("person") else lower


def is_person(noun: str) -> bool:
    word = singular(noun)
    return word in nouns("person") or word in ("people", "someone", "somebody") or _row(word) is not None


def is_group(word: str) -> bool:
    """A nation, a religion or an ethnic group, or one of its members."""
    return any({part, part.removesuffix("s")} & nouns("group") for part in word.lower().replace("-", " ").split())


@lru_cache(CACHED_WORDS)
def _row(word: str) -> list[str] | None:
    word, law, _ = word.partition("-in-law")
    for prefix in _PREFIXES:
        for row in _COUNTERPARTS:
            if word.startswith(prefix) and word[len(prefix) :] in row[:2]:
                return [prefix + each + law for each in row]
    stem = re.sub("(wo)?man$", "", word)
    has_both = stem != word and f"{stem}woman" in nouns("person")
    return [stem + each + law for each in _COUNTERPARTS[0]] if has_both else None


def gender_of(noun: str) -> str | None:
    """The pronoun that a singular noun or a title calls for, if it calls for one."""
    word = noun.lower().rstrip(".")
    if word == "mx":
        return "they"
    if row := _row(word):
        return None if word in _UNMARKED else GENDERS[row.index(word)]
    return "she" if word in nouns("female") else "he" if word in nouns("male") else None


def is_neutral(noun: str) -> bool:
    """Whether it is what a gendered noun becomes without its gender: "spouse"."""
    return noun.endswith("person") or any(noun == row[2] or noun in _UNMARKED for row in _COUNTERPARTS)


def counterpart(noun: str, gender: str) -> str | None:
    """A gendered noun or title for another gender, in lower case, with the same number and full stop."""
    word = noun.lower().rstrip(".")
    lemma = word if _row(word) else singular(word)
    if not (row := _row(lemma)) or gender not in GENDERS or gender_of(lemma) in (None, gender):
        return None
    other = row[GENDERS.index(gender)]
    return inflect(other, "NNS") if lemma != word else other + "." * noun.endswith(".")


@lru_cache(CACHED_WORDS)
def read_name(words: str) -> Name:
    parsed = nameparser.parse(words)
    title = parsed.title if words.startswith(f"{parsed.title} ") and parsed.title else ""
    return Name(title, parsed.given, parsed.family, words[len(title) :].strip())


def is_title(word: str) -> bool:
    return word[:1].isupper() and bool(read_name(f"{word} Lee").title or gender_of(word))
