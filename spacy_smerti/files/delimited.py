"""Reading CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..core.errors import SmertiError
from .decoding import Line, TextSource
from .rows import MAX_ROW_LENGTH, Row
from .tables import HEADER_SEARCH_ROWS, Header, count_filled, find_header, no_header_error, note_title

DELIMITERS = ",;\t|"
_UNCLOSED_QUOTE = (
    f"a quote is not closed where its cell ends, or within {MAX_ROW_LENGTH:,} characters; "
    'write a quote inside quotes as ""'
)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]*', re.IGNORECASE)


class _Record(NamedTuple):
    line: int
    cells: list[str]
    raw: str
    problem: str | None


def _split_records(lines: Iterable[Line], delimiter: str, *, padded: bool = False) -> Iterator[_Record]:
    """A quote that isn't closed properly costs one line: the lines that it swallowed are read again."""
    lines = iter(lines)
    returned: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        length = 0
        while length <= MAX_ROW_LENGTH and (line := returned.popleft() if returned else next(lines, None)):
            taken.append(line)
            length += len(line.text)
            yield line.text

    while True:
        taken.clear()
        problem = None
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True))
        except StopIteration:
            return
        except csv.Error:
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            # Many programs write tab-separated text with no quoting at all.
            cells = taken[0].text.rstrip("\r\n").split("\t") if delimiter == "\t" else []
            if not cells:
                problem = _UNCLOSED_QUOTE
        if delimiter == "\t" and _could_be_separate_rows(taken, cells):
            problem = "these lines could be one quoted row or several rows with stray quotes; save the file as CSV"
        problem = next((line.problem for line in taken if line.problem), problem)
        yield _Record(taken[0].number, cells, "".join(line.text for line in taken).rstrip("\r\n"), problem)


def _could_be_separate_rows(lines: Sequence[Line], cells: Sequence[str]) -> bool:
    return len(lines) > 1 and len(cells) > 1 and all(line.text.count("\t") == len(cells) - 1 for line in lines)


def find_delimiter(lines: Sequence[Line], text_fields: Sequence[str], delimiters: str = DELIMITERS) -> str | None:
    """The delimiter that gives the widest header with a text column; the earliest of those that tie.

    Even given only the header and these delimiters, csv.Sniffer splits `text;price, EUR` at its comma, and CleverCSV
    gives up on it.
    """
    widths = {}
    for delimiter in delimiters:
        rows = [record.cells for record in _split_records(lines, delimiter, padded=True)]
        index = find_header(rows, text_fields)
        if index is not None:
            widths[delimiter] = len(rows[index])
    return max(widths, key=widths.__getitem__, default=None)


class DelimitedTable:
    def __init__(self, source: TextSource, text_fields: Sequence[str], usual_delimiter: str) -> None:
        # The limit is the process's own, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
        lines = source.lines()
        top = list(islice(lines, HEADER_SEARCH_ROWS))
        delimiters = usual_delimiter + DELIMITERS
        if top and (hint := _EXCEL_HINT.fullmatch(top[0].text)):
            delimiters, top = hint[1], top[1:]
        found = find_delimiter(top, text_fields, delimiters)
        self.delimiter = found or max(delimiters, key="".join(line.text for line in top[:1]).count)
        records = list(_split_records(top, self.delimiter, padded=True))
        rows = [record.cells for record in records]
        index = find_header(rows, text_fields)
        if index is None:
            raise no_header_error(source.name, rows, text_fields)
        first = records[index]
        if first.problem:
            raise SmertiError(f"The header of {source.name}, on line {first.line}, can't be read: {first.problem}.")
        note_title(source.name, rows[:index], first.line)
        padded = first.raw.count(self.delimiter + " ") >= len(first.cells) - 1 > 0
        rest = chain((line for line in top if line.number >= first.line), lines)
        self._records = _split_records(rest, self.delimiter, padded=padded)
        self.header = Header(source.name, next(self._records).cells, text_fields)

    def __iter__(self) -> Iterator[Row]:
        first_width = None
        for line, cells, raw, problem in self._records:
            if not problem and not count_filled(cells):
                continue
            first_width = first_width or len(cells)
            if self.header.width == 1 and len(cells) > 1 and not raw.startswith('"'):
                # With one column, nothing separates cells, and a comma is the text's own.
                cells = [raw]
            problem = problem or self._check_width(cells, first_width)
            yield Row(line, problem=problem, raw=raw) if problem else Row(line, self.header.name_cells(cells))

    def _check_width(self, cells: Sequence[str], first_width: int) -> str | None:
        width = self.header.width
        # Some programs end every row but the header with a delimiter.
        is_only_padded = len(cells) == first_width > width and not count_filled(cells[width:])
        if self.header.named_width <= len(cells) <= width or is_only_padded:
            return None
        return (
            f"the header has {width} cells and this row {len(cells)}; "
            f"give every cell, and quote those that hold {self.delimiter!r} or a line break"
        )
