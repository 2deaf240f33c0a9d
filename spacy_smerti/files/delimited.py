"""Reading CSV and TSV."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..core.errors import SmertiError
from .decoding import Line, TextSource
from .rows import MAX_ROW_LENGTH, Row
from .tables import HEADER_SEARCH_ROWS, Header, count_filled, find_header, no_header_error, note_title

logger = logging.getLogger(__name__)

DELIMITERS = ",;\t|"
MAX_WARNINGS = 20
_UNCLOSED_QUOTE = (
    f"a quote is not closed where its cell ends, or within {MAX_ROW_LENGTH:,} characters; "
    'write a quote inside quotes as ""'
)
_JOINED_LINES = (
    "%s: lines %d to %d are read as one row with a quoted cell, but could be rows of their own with stray quotes. "
    'If they are, put those cells in quotes, and write each quote inside as "".'
)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]*', re.IGNORECASE)


class _Record(NamedTuple):
    line: int
    cells: list[str]
    raw: str
    problem: str | None
    # Its last line, if its lines may be rows of their own that stray quotes have joined.
    doubtful_until: int | None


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
        doubtful_until = taken[-1].number if _could_be_separate_rows(taken, cells, delimiter) else None
        if doubtful_until and delimiter == "\t":
            problem = "these lines could be one quoted row or several rows with stray quotes; save the file as CSV"
        problem = next((line.problem for line in taken if line.problem), problem)
        yield _Record(
            taken[0].number, cells, "".join(line.text for line in taken).rstrip("\r\n"), problem, doubtful_until
        )


def _could_be_separate_rows(lines: Sequence[Line], cells: Sequence[str], delimiter: str) -> bool:
    """Each line has a row's cells, or has more, as texts hold delimiters too, and starts with a row's number."""
    texts = [line.text for line in lines if line.text.strip()]
    if len(texts) < 2 or len(cells) < 2:
        return False
    spare = [text.count(delimiter) - (len(cells) - 1) for text in texts]
    return not any(spare) or (min(spare) >= 0 and all(text.partition(delimiter)[0].isdecimal() for text in texts))


def find_delimiter(lines: Sequence[Line], text_fields: Sequence[str], delimiters: str = DELIMITERS) -> str | None:
    """The delimiter that splits the highest header with a text column, and that into the most cells.

    Even given only the header and these delimiters, csv.Sniffer splits `text;price, EUR` at its comma, and CleverCSV
    gives up on it.
    """
    merits = {}
    for delimiter in delimiters:
        records = list(_split_records(lines, delimiter, padded=True))
        index = find_header([record.cells for record in records], text_fields)
        if index is not None:
            width = len(records[index].cells)
            merits[delimiter] = (width > 1, -records[index].line, width)
    return max(merits, key=merits.__getitem__, default=None)


class DelimitedTable:
    def __init__(self, source: TextSource, text_fields: Sequence[str], usual_delimiter: str) -> None:
        # The limit is the process's own, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
        self._name = source.name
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
        first_width, doubtful = None, 0
        for line, cells, raw, problem, doubtful_until in self._records:
            if doubtful_until and not problem and (doubtful := doubtful + 1) <= MAX_WARNINGS:
                logger.warning(_JOINED_LINES, self._name, line, doubtful_until)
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
