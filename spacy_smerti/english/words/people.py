"""Words for people: which nouns name one, the gender that a noun or a title states, and the parts of a name."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import nameparser

from .inflection import inflect
from .lexicon import CACHED_WORDS, frequency, look_up

GENDERS = ("he", "she", "they")
SEXES = ("male", "female")
# A word for each gender, which WordNet doesn't link, or "-". Where a word is in two rows, the first counts.
# A word that stands first and last is said of anyone. Model-written.
_TITLES = "mr ms mx, mr mrs mx, mr miss mx, mister miss mx, sir dame mx, lord lady mx"
_NOUNS = """man woman person, boy girl child, gentleman lady person, guy woman person, guy gal person, lad lass child,
    male female -, husband wife spouse, boyfriend girlfriend partner, fiancé fiancée partner, groom bride partner,
    bridegroom bride partner, groomsman bridesmaid attendant, widower widow survivor, househusband housewife homemaker,
    father mother parent, dad mom parent, dad mum parent, daddy mommy parent, papa mama parent, son daughter child,
    brother sister sibling, uncle aunt relative, uncle auntie relative, nephew niece relative,
    grandpa grandma grandparent, granddad granny grandparent, patriarch matriarch elder, king queen monarch,
    prince princess royal, emperor empress monarch, tsar tsarina monarch, duke duchess noble, count countess noble,
    earl countess noble, baron baroness noble, viscount viscountess noble, marquess marchioness noble, lord lady noble,
    sir madam -, sir ma'am -, monk nun monastic, abbot abbess superior, waiter waitress server, manservant maid servant,
    headmaster headmistress head, wizard witch wizard, landlord landlady landlord, hero heroine hero,
    master mistress master, dancer ballerina dancer, comedian comedienne comedian,
    policeman policewoman police_officer, fireman firewoman firefighter, postman postwoman mail_carrier"""
_TITLE_ROWS, _NOUN_ROWS = ([row.split() for row in rows.split(",")] for rows in (_TITLES, _NOUNS))
# Without a capital, these seldom mean a person.
_ONLY_TITLES = ("count", "miss")
_PREFIXES = ("", "grand", "step", "god", "school", "arch", "ex-")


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
    if tags:
        return tags.get("NNS", lower)
    forms = (lower.removesuffix("s"), lower.removesuffix("es"), re.sub("men$", "man", lower))
    return next((form for form in forms if form != lower and (form in nouns("person") or _row(form))), lower)


def is_person(noun: str) -> bool:
    word = singular(noun)
    return word in nouns("person") or word in ("people", "someone", "somebody") or bool(gender_of(word))


def is_group(word: str) -> bool:
    """A nation, a religion or an ethnic group, or one of its members."""
    return any({part, part.removesuffix("s")} & nouns("group") for part in word.lower().replace("-", " ").split())


@lru_cache(CACHED_WORDS)
def _row(word: str, is_title: bool = False) -> list[str] | None:
    word, law, _ = word.partition("-in-law")
    for prefix in _PREFIXES:
        for row in _TITLE_ROWS + _NOUN_ROWS if is_title else _NOUN_ROWS + _TITLE_ROWS:
            if word.startswith(prefix) and word[len(prefix) :] in row[:2] and (not prefix or _is_in_use(word)):
                return [prefix + each + law for each in row]
    return _derived_row(word)


def _derived_row(word: str) -> list[str] | None:
    """For "chairman" and "cowgirl", and for "poetess", whose other form is anyone's."""
    for row in _NOUN_ROWS[:2]:
        stem = re.sub(f"({row[1]}|{row[0]})$", "", word)
        his, hers, theirs = (stem + each for each in row)
        is_listed = hers in nouns("person") or his in nouns("male") or (his in nouns("person") and _is_in_use(hers))
        if stem != word and (is_listed or (his in nouns("group") and _is_in_use(hers))):
            return [his, hers, theirs if _is_in_use(theirs) else "-"]
    if word in nouns("female") and (stem := re.sub("(ess|ix)$", "", word)) != word:
        forms = (stem, f"{stem}er", f"{stem}or", f"{stem[:-1]}or", f"{stem[:-1]}er", stem[:-1])
        return next(([form, word, form] for form in forms if form in nouns("person")), None)
    is_coined = word.endswith("ess") and len(word) > 7 and not look_up(word).tags and word[:-3] in nouns("person")
    return [word[:-3], word, word[:-3]] if is_coined else None


def _is_in_use(word: str) -> bool:
    return "-" in word or frequency(word) > frequency("")


def gender_of(noun: str) -> str | None:
    """The pronoun that a singular noun or a title calls for, if it calls for one."""
    word = noun.lower().rstrip(".")
    if word == "mx":
        return "they"
    if row := _row(word):
        return None if word == row[2] or noun in _ONLY_TITLES else GENDERS[row.index(word)]
    return "she" if word in nouns("female") else "he" if word in nouns("male") else None


def is_neutral(noun: str) -> bool:
    """Whether it is what a gendered noun becomes without its gender: "spouse"."""
    return noun.endswith("person") or noun in ("actor", "host") or any(noun == row[2] for row in _NOUN_ROWS)


def is_honorific(word: str) -> bool:
    return word.lower().rstrip(".") in ("mr", "mrs", "ms", "miss", "mister", "mx")


def counterpart(noun: str, gender: str, *, is_title: bool = False) -> str | None:
    """A gendered noun or title for another gender, in lower case, with the same number and full stop."""
    word = noun.lower().rstrip(".")
    lemma = word if _row(word) else singular(word)
    row, own = _row(lemma, is_title), gender_of(noun if lemma == word else lemma)
    if not row or gender not in GENDERS or own in (None, gender) or row[GENDERS.index(gender)] == "-":
        return None
    other = row[GENDERS.index(gender)].replace("_", " ")
    return _plural(other) if lemma != word else other + "." * noun.endswith(".")


def _plural(noun: str) -> str:
    """The dictionary lacks many compounds, so they go by their last part."""
    last = next((part for part in ("man", "child", "person", "wife") if noun.endswith(part)), noun)
    return noun.removesuffix(last) + inflect(last, "NNS")


@lru_cache(CACHED_WORDS)
def read_name(words: str) -> Name:
    # Text that is split into tokens has "Mr . Lee".
    words = words.replace(" . ", ". ").replace(" - ", "-")
    parsed = nameparser.parse(words)
    title = parsed.title if words.startswith(f"{parsed.title} ") and parsed.title else ""
    return Name(title, parsed.given, parsed.family, words[len(title) :].strip())


def is_title(word: str) -> bool:
    return word[:1].isupper() and bool(read_name(f"{word} Lee").title or gender_of(word))
