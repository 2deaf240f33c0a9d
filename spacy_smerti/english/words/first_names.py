"""First names and their genders, from Faker's lists."""

import zlib
from collections.abc import Container
from functools import cache
from importlib import import_module
from itertools import chain

from .lexicon import look_up
from .people import nouns

# The first list that has a name says its gender, and gives the name that replaces it.
_LOCALES = "en_US en_GB es_ES fr_FR it_IT en_IN fr_DZ ha_NG ig_NG yo_NG sw pt_BR pl_PL en_IE en de_DE nl_NL sv_SE tr_TR"


def genders_of_name(name: str) -> set[str]:
    """ "he", "she", both, or none for a word that no list has."""
    lower = name.lower()
    return {gender for gender, names in _lists(_locale_of(lower)).items() if lower in names}


def is_usual_name(name: str) -> bool:
    """The long English list also has many a common surname: "Johnson", "Berry"."""
    surnames = import_module("faker.providers.person.en_US").Provider.last_names
    return bool(genders_of_name(name)) and not (_locale_of(name.lower()) == "en" and name.title() in surnames)


def other_first_name(name: str, gender: str, taken: Container[str]) -> str:
    """It depends on the old name alone, unless that one's choice is `taken`. The initial stays where it can."""
    lower = name.lower()
    # The long English list has many rare names, and few other lists have names for both genders.
    own = "en_US" if gender == "they" or _locale_of(lower) == "en" else _locale_of(lower)
    pools = [_plain_names(locale, gender) for locale in (own, "en")]
    for pool in chain.from_iterable(([each for each in pool if each[0] == lower[0]], pool) for pool in pools):
        if free := [each for each in pool if each not in taken]:
            return free[zlib.crc32(lower.encode()) % len(free)].title()
    return pools[0][0].title()


def _locale_of(name: str) -> str:
    return next((each for each in _LOCALES.split() if any(name in own for own in _lists(each).values())), "en_US")


@cache
def _lists(locale: str) -> dict[str, frozenset[str]]:
    provider = import_module(f"faker.providers.person.{locale}").Provider
    listed = {"he": provider.first_names_male, "she": provider.first_names_female}
    return {gender: frozenset(name.lower() for name in names if name.isalpha()) for gender, names in listed.items()}


@cache
def _plain_names(locale: str, gender: str) -> list[str]:
    """Those that can't be taken for a word, a place or another gender. For "they", those that both genders have."""
    wanted = {"he", "she"} if gender == "they" else {gender}
    names = (name for name in _lists(locale)[min(wanted)] if genders_of_name(name) == wanted)
    return sorted(name for name in names if not look_up(name).tags and name not in nouns("place"))
