"""Words and phrases of praise and blame, each with those that say the opposite, in the same form."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from .inflection import inflect
from .lexicon import frequency, is_offensive

# The forms that each section's entries are listed in, by Penn tag.
FORMS = {
    "adjective": ("JJ", "JJR", "JJS"),
    "adverb": ("RB",),
    "verb": ("VB", "VBD", "VBN", "VBZ", "VBG"),
    "noun": ("NN", "NNS"),
    "phrase": ("",),
}
GRADES = ("JJR", "JJS")
# These are graded already, or have no grades.
UNGRADED = ("best", "worst", "better", "worse", "greatest", "finest", "well", "ill", "right", "wrong", "ok", "perfect")
# The dictionary makes up grades such as "properer", which nobody writes.
RAREST_GRADE = 5e-8


class Sense(NamedTuple):
    tag: str
    # 1 for praise, -1 for blame.
    polarity: int
    # Whether that depends on what it is said of, as with "cold".
    is_weak: bool
    opposites: tuple[str, ...]


@cache
def senses() -> dict[str, list[Sense]]:
    """By form, in lower case. A phrase has single spaces."""
    table: dict[str, list[Sense]] = {}
    for section, praise, blame in _lines():
        for tag in FORMS[section]:
            for polarity, own, other in ((1, praise, blame), (-1, blame, praise)):
                written = (_form(entry.lstrip("~"), tag) for entry in _entries(other.partition(";")[0]))
                opposites = tuple(form for form in written if form and not any(map(is_offensive, form.split())))
                # The grades of the others are mostly clumsy: "more excellent".
                opposites = opposites[:1] if tag in GRADES else opposites
                for entry in _entries(own.replace(";", ",")):
                    form = _form(entry.lstrip("~"), tag)
                    if form and (tag not in GRADES or frequency(form) > RAREST_GRADE):
                        table.setdefault(form, []).append(Sense(tag, polarity, entry.startswith("~"), opposites))
    return table


def _lines() -> Iterator[tuple[str, str, str]]:
    section = ""
    for line in (
        files("spacy_smerti.english").joinpath("data", "opposites.txt").read_text(encoding="utf-8").splitlines()
    ):
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            praise, blame = line.split("|")
            yield section, praise, blame


def _entries(side: str) -> list[str]:
    return [entry.strip() for entry in side.split(",") if entry.strip()]


def _form(entry: str, tag: str) -> str:
    """Empty if there is no such form."""
    words = entry.split()
    if tag in GRADES and entry in UNGRADED:
        return ""
    if tag in GRADES and len(words) > 1:
        return f"{'more' if tag == 'JJR' else 'most'} {entry}"
    if tag:
        head = 0 if tag.startswith("VB") else -1
        words[head] = inflect(words[head], tag)
    return " ".join(words)
