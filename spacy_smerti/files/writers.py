"""Turning output rows into bytes. A writer keeps no state, so any process may encode any batch."""

import csv
import io
import json
import re
import shutil
from base64 import b64encode
from collections.abc import Mapping, Sequence
from datetime import date, time
from pathlib import Path
from typing import IO, Any, NamedTuple

from .formula_guard import with_guard
from .rows import Row, find_field

_LINE_BREAK = re.compile(r"\r\n|[\r\n]")
_JSON_LINE_BREAK = re.compile(r"[\r\n]\s*")


class OutputRow(NamedTuple):
    """The input row, and what is added to it."""

    row: Row
    added: dict[str, Any]
    # For the formats that hold a text and no columns.
    text: str
    # A DocBin of one Doc.
    doc: bytes | None = None
    # The input's columns that get new values, which `row` has too.
    changed: dict[str, Any] = {}  # noqa: RUF012


class Encoded(NamedTuple):
    data: bytes
    # What the user should know about how the row was written.
    note: str | None = None


class Writer:
    """The output is `start()`, each record's `encode()` and `end()`, passed through `convert()`."""

    # Whether those bytes are the format itself, so that they can go out as they come.
    is_streamable = True
    has_columns = True
    holds_docs = False
    max_rows: int | None = None

    def start(self) -> bytes:
        return b""

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        raise NotImplementedError

    def end(self) -> bytes:
        return b""

    def misfit(self, fields: Mapping[str, Any]) -> str | None:
        """Why the format can't hold these values, if it can't."""
        return None

    def copied(self, row: Row) -> dict[str, Any]:
        """The input's columns as the output holds them, but for the text."""
        return row.fields

    def convert(self, spool: IO[bytes], target: IO[bytes]) -> None:
        shutil.copyfileobj(spool, target)

    def convert_to_folder(self, spool: IO[bytes], folder: Path) -> None:
        raise NotImplementedError


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=to_text)


def to_text(value: Any) -> str:
    """A value of any type as one cell of text."""
    if value is None:
        return ""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return to_json(value) if isinstance(value, dict | list | bool) else str(value)


def to_utf8(text: str) -> bytes:
    # Only a bad row can hold a lone surrogate.
    return text.encode("utf-8", "backslashreplace")


class TextWriter(Writer):
    has_columns = False

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        line, breaks = _LINE_BREAK.subn(" ", record.text)
        note = "had line breaks, written as spaces to keep one text a line; other formats keep them"
        return Encoded(to_utf8(line + "\n"), note if breaks else None)


class JsonLinesWriter(Writer):
    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        return Encoded(_json_object(record) + b"\n")


class JsonWriter(Writer):
    def start(self) -> bytes:
        return b"["

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        return Encoded((b"\n" if is_first else b",\n") + _json_object(record))

    def end(self) -> bytes:
        return b"\n]\n"


def _json_object(record: OutputRow) -> bytes:
    row = record.row
    if row.fields and row.raw:
        # Parsing and writing again would respell numbers, and round the long ones.
        return to_utf8(f"{_JSON_LINE_BREAK.sub(' ', row.raw[:-1].rstrip())}, {to_json(record.added)[1:]}")
    return to_utf8(to_json(row.fields | record.added))


class TableWriter(Writer):
    """A format whose columns must be known before its first row."""

    # From each column's key to its name in the header. Set before anything is written.
    columns: Mapping[str, str] = {}


class DelimitedWriter(TableWriter):
    def __init__(self, delimiter: str, text_fields: Sequence[str], *, guard: bool, from_delimited: bool) -> None:
        self._delimiter = delimiter
        self._text_fields = text_fields
        self._guard = guard
        self._from_delimited = from_delimited

    def start(self) -> bytes:
        labels = list(self.columns.values())
        return self._line(labels if self._from_delimited else [self._as_plain_text(label) for label in labels])

    def copied(self, row: Row) -> dict[str, Any]:
        return row.with_guards(self._text_fields) if self._from_delimited and self._guard else row.fields

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        values = self.copied(record.row) | record.added
        cells = [to_text(values.get(key)) for key in self.columns]
        # The other columns of a CSV file may be formulas on purpose, and are no more so for being copied.
        copied = {key for key in record.row.fields if not find_field([key], self._text_fields) and self._from_delimited}
        guarded = [
            cell if key in copied else self._as_plain_text(cell) for key, cell in zip(self.columns, cells, strict=True)
        ]
        note = "got an apostrophe before text that a spreadsheet would run as a formula; --no-formula-guard omits it"
        return Encoded(self._line(guarded), None if guarded == cells else note)

    def _as_plain_text(self, cell: str) -> str:
        return with_guard(cell) if self._guard else cell

    def _line(self, cells: Sequence[str]) -> bytes:
        buffer = io.StringIO()
        # The csv module quotes a carriage return only when its own line end has one.
        csv.writer(buffer, delimiter=self._delimiter, lineterminator="\r\n").writerow(cells)
        return to_utf8(buffer.getvalue().removesuffix("\r\n") + "\n")
