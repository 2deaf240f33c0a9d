"""Refusing JSON that holds a whole table in one value, as pandas and many APIs write it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..core.errors import SmertiError
from .rows import ROW_TOO_LONG, Row, plain_name
from .token_tags import TOKENS

_FIX = (
    'Save it as a list of objects such as [{"text": "..."}], or one object a line; '
    'in pandas, with to_json(orient="records").'
)


def refuse_other_shapes(name: str, rows: Iterator[Row], text_fields: Sequence[str]) -> Iterator[Row]:
    start = list(islice(rows, 1))
    if start and (shape := _shape(start[0], text_fields)):
        # In JSON Lines it is one bad row among others.
        start += islice(rows, 1)
        if len(start) == 1 or all((row.raw or "").startswith("[") for row in start):
            raise SmertiError(f"{name} holds {shape}. {_FIX}")
    yield from start
    yield from rows


def _shape(row: Row, text_fields: Sequence[str]) -> str | None:
    if re.match(r"\s*\[", row.raw or ""):
        return "rows that are lists, with no names for their values"
    if row.problem == ROW_TOO_LONG and re.search(r'":\s*[\[{]', row.raw or ""):
        return "all its rows inside one object"
    if TOKENS in text_fields and TOKENS in row.fields:
        return None
    wanted = set(map(plain_name, text_fields))
    if texts := [value for key, value in row.fields.items() if plain_name(key) in wanted]:
        return "one object of whole columns" if isinstance(texts[0], dict | list) else None
    for key, value in row.fields.items():
        if isinstance(value, list) and value and isinstance(value[0], dict | list):
            return f"its rows inside one object, under {key[:40]!r}"
    if row.fields and all(isinstance(value, dict | list) for value in row.fields.values()):
        return "one object, with a key for each row or column"
    return None
