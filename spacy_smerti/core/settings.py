"""The settings of an exchange or a rewrite, checked whether they come from a config, a call, a `Doc` or a flag."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

from .errors import SmertiError
from .targets import Target, joined

# "xx" is spaCy's code for a pipeline of no one language.
LANGUAGES = ("en", "xx")
PRESETS = ("default", "fast", "paper", "best")
REWRITE_PRESETS = ("default", "fast", "best")
PROTECT_KEYS = ("words", "ents", "spans")
MAX_ENTITY_LENGTH = 200
MAX_VARIANTS = 100
# From this score on, a result is likelier right than wrong.
TRUSTED = 0.5


class Glossary(dict[str, str]):
    """Terms that have been checked, so that a long list is not checked again for each text."""

    def add(self, old: Any, new: Any) -> None:
        if not (isinstance(old, str) and isinstance(new, str) and old.strip() and new.strip()):
            raise SmertiError(f"The glossary turns {old!r:.60} into {new!r:.60}. Give a word or a phrase for both.")
        check_words("A term of the glossary", old)
        check_words("A term of the glossary", new)
        old, new = " ".join(old.split()), " ".join(new.split())
        if self.setdefault(old, new) != new:
            raise SmertiError(f"The glossary turns {old!r} into both {self[old]!r} and {new!r}. Leave one out.")


@dataclass(frozen=True)
class Settings:
    entity: str | None = None
    instead_of: str | None = None
    mask_rate: float = 0.4
    similarity_threshold: float | None = None
    preset: str = "default"
    n_variants: int = 1
    seed: int = 0
    protect: Mapping[str, Any] | None = None
    target: Target | None = None
    # None stands for TRUSTED where results are scored anyway, and asks for no score elsewhere.
    min_score: float | None = None
    glossary: Mapping[str, str] | None = None
    keep_names: bool = False
    aspect: str | None = None

    @property
    def least_score(self) -> float:
        return TRUSTED if self.min_score is None else self.min_score

    @property
    def named_words(self) -> str:
        return (self.instead_of or "").strip()

    @property
    def aspect_words(self) -> str:
        return " ".join((self.aspect or "").split())

    def updated(self, changes: Mapping[str, Any]) -> Settings:
        """An entity, swaps and a glossary each set the others aside. Swaps travel on the result, not here."""
        cleared: dict[str, Any] = {"glossary": None} if changes.get("entity") or changes.get("swaps") else {}
        cleared |= {"entity": None} if changes.get("glossary") else {}
        return replace(self, **cleared | {name: value for name, value in changes.items() if name != "swaps"})

    def __post_init__(self) -> None:
        for name in ("entity", "instead_of", "aspect"):
            check_words(name, getattr(self, name))
        check_words("target", joined(self.target))
        check_number("mask_rate", self.mask_rate, Real, 0, 1)
        check_number("min_score", self.least_score, Real, 0, 1)
        if self.similarity_threshold is not None:
            check_number("similarity_threshold", self.similarity_threshold, Real, -1, 1)
        check_number("n_variants", self.n_variants, Integral, 1, MAX_VARIANTS)
        check_number("seed", self.seed, Integral, 0, 2**63 - 1)
        if not isinstance(self.keep_names, bool):
            raise SmertiError(f"keep_names is {self.keep_names!r}. Give True or False.")
        if self.preset not in PRESETS:
            raise SmertiError(f"There is no preset {self.preset!r}. Choose one of: {', '.join(PRESETS)}.")
        if self.protect is not None:
            _check_protect(self.protect)
        if not isinstance(self.glossary, Glossary | None):
            object.__setattr__(self, "glossary", _read_glossary(self.glossary))
        if self.glossary and self.entity:
            raise SmertiError(f"There is both a glossary and the entity {self.entity!r}. Give one or the other.")


def _read_glossary(given: Any) -> Glossary:
    pairs = list(given.items()) if isinstance(given, Mapping) else given
    is_list = isinstance(pairs, list | tuple) and pairs
    if not is_list or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise SmertiError(
            f'glossary is {given!r:.60}. Give a mapping of old terms to new, as in {{"flight": "train"}}.'
        )
    glossary = Glossary()
    for old, new in pairs:
        glossary.add(old, new)
    return glossary


def check_words(name: str, value: object) -> None:
    if value is None:
        return
    if not isinstance(value, str):
        raise SmertiError(f"{name} must be a word or a phrase, not {type(value).__name__}. Pass a str.")
    if len(value) > MAX_ENTITY_LENGTH:
        raise SmertiError(f"{name} has {len(value)} characters. Give a word or phrase of at most {MAX_ENTITY_LENGTH}.")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise SmertiError(f"{name} holds a lone surrogate, which is not text. Decode its source as valid Unicode.")


def check_number(name: str, value: Any, kind: type, lowest: float, highest: float) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not lowest <= value <= highest:  # type: ignore[operator]
        number = "a whole number" if kind is Integral else "a number"
        raise SmertiError(f"{name} is {value!r}. Give {number} from {lowest} to {highest}.")


def _check_protect(protect: object) -> None:
    example = '{"words": ["gluten free"], "ents": ["PERSON"], "spans": ["sc"]}'
    if not isinstance(protect, Mapping):
        raise SmertiError(f"protect is {protect!r}. Give a dict such as {example}.")
    for key, values in protect.items():
        if key not in PROTECT_KEYS:
            raise SmertiError(f"protect has the unknown key {key!r}. Its keys are: {', '.join(PROTECT_KEYS)}.")
        if not isinstance(values, list | tuple) or not all(isinstance(value, str) for value in values):
            raise SmertiError(f"protect[{key!r}] is {values!r}. Give a list of strings, as in {example}.")
