"""A row of any format, the limits on its size, and finding a field however its name is spelt."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import SmertiError

if TYPE_CHECKING:
    from spacy.tokens import Doc

# spaCy's parser holds a whole text at once, and needs up to 1 GB for one of this length.
MAX_TEXT_LENGTH = 100_000
# Bounds what one row, or one quote that never closes, can hold in memory.
MAX_ROW_LENGTH = 10_000_000
# How much of a row past that limit is kept, to recognise it by.
EXCERPT_LENGTH = 200

NO_TEXT = "the row has no text"
TEXT_TOO_LONG = f"the text has more than {MAX_TEXT_LENGTH:,} characters; split it"
ROW_TOO_LONG = f"the row has more than {MAX_ROW_LENGTH:,} characters; split it"
LONE_SURROGATE = "the row holds a lone surrogate, which is half of a character; remove it"

SURROGATE = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)", re.IGNORECASE)
# A spreadsheet or a data frame turns the class 1 into 1.0 or 1,00.
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
# As data frames, databases and spreadsheets mark an empty cell, and a formula that failed or was never calculated.
_MISSING = re.compile(
    r"nan|NaN|NAN|NA|NaT|<NA>|NULL|\\N|(?i:#?N/A)|#NAME\?|#(?:DIV/0|[A-Z]{3,8})!|=[\w$(\"'].*", re.DOTALL
)


@dataclass(frozen=True)
class Row:
    # Where the row starts: a line, a row of the sheet, or a Doc's number. Counts from 1.
    line: int
    # Every column under the name and with the value that the file gave it.
    fields: dict[str, Any] = field(default_factory=dict)
    text: str = ""
    # Why the row can't be used, if it can't.
    problem: str | None = None
    # The row as it stood in the file: for JSON, and for a row that couldn't be split into fields.
    raw: str | None = None
    doc: Doc | None = None
    # The cells of a job's CSV that had the formula guard, as they stood. `fields` has them without it.
    guarded: dict[str, str] = field(default_factory=dict)
    conll_lines: tuple[str, ...] = ()

    def get(self, name: str) -> Any:
        """The value under `name`, in any letter case or spacing; `None` if it is missing or blank."""
        key = find_field(self.fields, [name])
        value = None if key is None else self.fields[key]
        return None if is_blank(value) else value

    def given(self, name: str) -> Any:
        """The same for a setting, which is also `None` where the cell only says that it is empty."""
        value = self.get(name)
        return None if is_unset(value) else value

    def with_guards(self, text_fields: Sequence[str]) -> dict[str, Any]:
        """The fields to copy into another CSV file, where only the text is guarded anew."""
        return self.fields | {key: cell for key, cell in self.guarded.items() if not find_field([key], text_fields)}


@contextmanager
def blaming(path: str | Path, row: Row) -> Iterator[None]:
    """An error raised inside says where the row is."""
    try:
        yield
    except SmertiError as error:
        raise SmertiError(f"{path}, line {row.line}: {error}") from None


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_missing(value: Any) -> bool:
    """Blank, or marked as missing by a data frame or a spreadsheet."""
    return is_blank(value) or (isinstance(value, str | float) and bool(_MISSING.fullmatch(str(value).strip())))


def is_unset(value: Any) -> bool:
    """Missing, or a program's word for nothing. As a label, such a word may be meant."""
    return is_missing(value) or (isinstance(value, str) and value.strip() in ("None", "null"))


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """`Mask Rate `, `mask-rate` and `maskRate` all name `mask_rate`."""
    return re.sub(r"[\s_\ufeff-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def find_field(keys: Iterable[str], names: Sequence[str]) -> str | None:
    """The key for the first of `names` that has one. An exact match wins over other spellings."""
    keys = list(keys)
    for name in names:
        matches = [key for key in keys if key == name] or [key for key in keys if plain_name(key) == plain_name(name)]
        if len(matches) > 1:
            raise SmertiError(f"both {matches[0]!r} and {matches[1]!r} could be the field {name!r}; rename one")
        if matches:
            return matches[0]
    return None


def with_text(row: Row, text_fields: Sequence[str]) -> Row:
    """The row with its text looked up, or with the reason that it has none to use."""
    try:
        key = find_field(row.fields, text_fields)
    except SmertiError as error:
        return replace(row, problem=row.problem or str(error))
    text = None if key is None else row.fields[key]
    if isinstance(text, str):
        return replace(row, text=text, problem=row.problem or (TEXT_TOO_LONG if len(text) > MAX_TEXT_LENGTH else None))
    problem = NO_TEXT if text is None else f"{key!r} holds {type(text).__name__} data, not a string"
    return replace(row, problem=row.problem or problem)


def parse_number(value: Any) -> float | None:
    """A number as people type it (`0.4`, `0,4`, `40%`), or `None`. Meant for small ones: a comma is a decimal mark."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", str(value)).strip().replace("\u2212", "-"))
    if not match:
        return None
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1)


def parse_label(value: Any) -> str | None:
    """One spelling for `Past`, `past ` and `PAST`, and for 1 and 1.0. `None` for what can't be a label."""
    if not isinstance(value, str | int | float) or is_missing(value):
        return None
    label = " ".join(unicodedata.normalize("NFKC", str(value)).lower().split())
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(label)) else label or None
