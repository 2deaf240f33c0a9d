"""A country's names, people, language and capital, from countryinfo and the CLDR."""

import re
from functools import cache
from typing import Any, NamedTuple

from babel import Locale
from countryinfo import CountryInfo

_ENGLISH = Locale("en")
# Plurals, descriptions and their initials take an article.
_TAKES_THE = re.compile(r"(?:United|Republic|Democratic) |U\.?(?:S|K|A\.?E)\b|USA|.*(?:Republic|lands|[nvl]es|amas)$")
# What countryinfo lacks or has wrong. The first word for a people is the one that is written.
_CORRECTED: dict[str, dict[str, Any]] = {
    "England": {"name": "England", "demonym": "English", "capital": "London", "languages": ["en"]},
    "Scotland": {"languages": ["en"]},
    "Wales": {"capital": "Cardiff", "languages": ["cy"]},
    "Argentina": {"demonym": "Argentine,Argentinian,Argentinean"},
    "Cape Verde": {"demonym": "Cape Verdean"},
    "Iceland": {"adjective": "Icelandic"},
    "Philippines": {"demonym": "Filipino,Philippine"},
    "Saudi Arabia": {"demonym": "Saudi,Saudi Arabian"},
    "Suriname": {"demonym": "Surinamese"},
}


class Country(NamedTuple):
    names: tuple[str, ...]
    people: str
    language: str
    capital: str
    # Before a noun, where the word for its people can't stand: "a New Zealand passport".
    adjective: str
    other_peoples: tuple[str, ...]


def country_named(words: str) -> Country | None:
    return _index()[0].get(_key(words))


def country_of_people(words: str) -> Country | None:
    return _index()[1].get(_key(words))


def takes_article(name: str) -> bool:
    return bool(country_named(name) and _TAKES_THE.match(name)) and not name.endswith("Wales")


def as_noun(people: str, *, plural: bool) -> str:
    """ "Italians", "Japanese", but "French people"."""
    if people.endswith(("sh", "nch", "tch")):
        return f"{people} {'people' if plural else 'person'}"
    return people + "s" * (plural and not people.endswith(("ese", "ss")))


def _key(words: str) -> str:
    key = words.replace(".", "").removeprefix("the ").removeprefix("The ")
    # "us" is no country.
    return key if len(key) <= 3 else key.lower()


@cache
def _index() -> tuple[dict[str, Country], dict[str, Country]]:
    by_name: dict[str, Country] = {}
    by_people: dict[str, Country] = {}
    listed: dict[str, Any] = {facts["name"]: facts for facts in CountryInfo.all().values()}
    listed |= {name: listed.get(name, {}) | facts for name, facts in _CORRECTED.items()}
    # Of two that share a name or a people, the more populous comes last and stays.
    for facts in sorted(listed.values(), key=lambda facts: facts.get("population") or 0):
        if not facts.get("demonym"):
            continue
        codes = facts.get("ISO", {})
        spellings = [facts["name"], _ENGLISH.territories.get(codes.get("alpha2")), *facts.get("altSpellings", ())]
        initials = "".join(re.findall("[A-Z]", facts["name"])) if facts["name"].startswith("United ") else None
        names = [
            name for name in spellings if name and (not name.isupper() or (initials and name.startswith(initials)))
        ]
        names += [".".join(name) + "." for name in names if name.isupper()]
        names = [name.split(",")[0] for name in names if name != "Island" and not name.lower().startswith("the ")]
        # "Britain" and "America" are how the longer names end.
        names += [name.split()[-1] for name in names if re.fullmatch(r"Great \w+|United States of \w+", name)]
        language = _ENGLISH.languages.get(next(iter(facts.get("languages") or ()), ""), "")
        capital = facts.get("capital") or ""
        capital = (capital if isinstance(capital, str) else capital[0]).removesuffix(" D.C.")
        people, *others = facts["demonym"].split(",")
        adjective = facts.get("adjective", facts["name"] if people.endswith("er") else people)
        country = Country(tuple(dict.fromkeys(names)), people, language, capital, adjective, tuple(others))
        by_name |= dict.fromkeys(map(_key, country.names), country)
        by_people |= dict.fromkeys(map(_key, [people, *others, facts.get("adjective", people)]), country)
    return by_name, by_people
