"""The swaps that a user names: reading them, checking them, and their plain form."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .edits import Offsets, Ranges
from .errors import SmertiError
from .settings import check_words

PRONOUNS = ("he", "she", "they", "it")
MAX_SWAPS = 100
_ACCENT = "[\u0300-\u036f]"
_OTHER_FORMS = {"'": ["’"], "’": ["'"], "-": [" - "]}
_KEYS = ("old", "new", "pronouns", "start")
_FORMS = '{"husband": "wife"} or [{"old": "John", "new": "Aisha", "pronouns": "she"}]'


class Swap(NamedTuple):
    old: str
    new: str
    pronouns: str | None = None
    # Where `old` stands, if one place was named.
    start: int | None = None
    # What was replaced: `Span`s on an `Exchange`, and offsets on a `Candidate`.
    mentions: Sequence[Any] = ()

    def __str__(self) -> str:
        return f"{self.old!r} to {self.new!r}"


def read_swaps(value: Any, text: str | None = None) -> tuple[Swap, ...]:
    """Either form of swaps, checked; against their text too, if that is given."""
    if isinstance(value, Mapping):
        value = [value] if {"old", "new"} < value.keys() else [{"old": old, "new": new} for old, new in value.items()]
    if not isinstance(value, list | tuple):
        raise SmertiError(f"swaps is {_shown(value)}. Give {_FORMS}.")
    if len(value) > MAX_SWAPS:
        raise SmertiError(f"There are {len(value):,} swaps. Give at most {MAX_SWAPS} for a text.")
    swaps = tuple(_read_swap(each, text) for each in value)
    if text is not None:
        _refuse_overlaps(swaps, text)
    return swaps


def plain_swaps(swaps: Sequence[Swap]) -> list[dict[str, Any]]:
    """What `read_swaps` reads back."""
    return [{key: value for key in _KEYS if (value := getattr(swap, key)) is not None} for swap in swaps]


def refuse_entity(request: Mapping[str, Any]) -> None:
    for name in ("entity", "instead_of"):
        if request.get("swaps") and request.get(name):
            raise SmertiError(f"A text has both swaps and the {name} {request[name]!r}. Give one or the other.")


def find_words(words: str, text: str) -> Iterator[re.Match[str]]:
    """Where whole words stand, in any case and spacing, with either apostrophe, and with accents written either way."""
    pattern = r"\s+".join("".join(map(_any_form, word)) for word in unicodedata.normalize("NFC", words).split())
    whole = rf"(?<![^\W_])(?<!{_ACCENT}){pattern}(?![^\W_]|{_ACCENT})"
    return re.finditer(whole, text, re.IGNORECASE) if pattern else iter(())


def _any_form(character: str) -> str:
    forms = dict.fromkeys([character, unicodedata.normalize("NFD", character), *_OTHER_FORMS.get(character, ())])
    return f"(?:{'|'.join(map(re.escape, forms))})" if len(forms) > 1 else re.escape(character)


def _read_swap(given: Any, text: str | None) -> Swap:
    if isinstance(given, Swap):
        (given,) = plain_swaps([given])
    name = f"The swap {_shown(given)}"
    if not isinstance(given, Mapping) or not {"old", "new"} <= given.keys() <= set(_KEYS):
        raise SmertiError(f'{name} needs "old" and "new", and may have "pronouns" and "start". Give {_FORMS}.')
    old, new, pronouns, start = map(given.get, _KEYS)
    if (doc := getattr(old, "doc", None)) is not None and hasattr(old, "start_char"):
        span: Any = old
        if text is not None and doc.text != text:
            raise SmertiError(f"{name} has a Span of another text. Give a Span of this Doc, or words.")
        old, start = span.text, span.start_char
    if not (isinstance(old, str) and isinstance(new, str) and old.strip() and new.strip()):
        raise SmertiError(f"{name} needs a word or a phrase for both old and new.")
    check_words(f"{name}: old", old)
    check_words(f"{name}: new", new)
    pronouns = pronouns.strip().lower() or None if isinstance(pronouns, str) else pronouns
    if pronouns is not None and pronouns not in PRONOUNS:
        raise SmertiError(f"{name} has unknown pronouns. Give one of: {', '.join(PRONOUNS)}.")
    if start is not None:
        if type(start) is not int or start < 0 or (text is not None and not text.startswith(old, start)):
            raise SmertiError(f"{name} has a start at which its old words don't stand. Give a character offset.")
        start += len(old) - len(old.lstrip())
    return Swap(str(old.strip()), " ".join(new.split()), pronouns, start)


def by_precedence(swaps: Sequence[Swap]) -> list[int]:
    """The order in which swaps take their words: those with a place, and then the longer."""
    return sorted(range(len(swaps)), key=lambda index: (swaps[index].start is None, -len(swaps[index].old)))


def _refuse_overlaps(swaps: Sequence[Swap], text: str) -> None:
    """Two overlap if one would leave the other no words of its own."""
    taken: list[tuple[Swap, list[Offsets]]] = []
    for swap in (swaps[index] for index in by_precedence(swaps)):
        places = _places(swap, text)
        held = Ranges(place for _, own in taken for place in own)
        if places and all(held.overlaps(*place) for place in places):
            other = next(other for other, own in taken if Ranges(own).overlaps(*places[0]))
            raise SmertiError(f"The swaps {other} and {swap} overlap. Leave one out, or name other words.")
        taken.append((swap, places))


def _places(swap: Swap, text: str) -> list[Offsets]:
    if swap.start is not None:
        return [(swap.start, swap.start + len(swap.old))]
    matches = list(find_words(swap.old, text))
    return [match.span() for match in [m for m in matches if m[0].split() == swap.old.split()] or matches]


def _shown(value: object) -> str:
    shown = repr(value).encode(errors="backslashreplace").decode()
    return shown if len(shown) <= 120 else f"{shown[:120]}…"
