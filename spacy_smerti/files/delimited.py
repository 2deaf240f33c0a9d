"""Reading CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..core.errors import SmertiError
from .decoding import Line, TextSource
from .formula_guard import without_guards
from .rows import MAX_ROW_LENGTH, Row, find_field
from .tables import HEADER_SEARCH_ROWS, Header, count_filled, find_header, no_header_error, note_title

DELIMITERS = ",;\t|"
_UNCLOSED_QUOTE = (
    f"a quote is not closed where its cell ends, or within {MAX_ROW_LENGTH:,} characters; "
    'write a quote inside quotes as ""'
)
_STRAY_QUOTES = (
    "lines {} to {} could be one row with a quoted cell, or several rows with stray quotes; "
    'for several, quote those cells and write each quote inside as ""; for one, save the file as xlsx'
)
_CUT_TEXT = (
    "the row has a cell past the header's last name, so its text may have been cut at {!r}; "
    "quote the text, or name that column"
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
        if not _could_be_separate_rows(taken, cells, delimiter, padded):
            problem = next((line.problem for line in taken if line.problem), problem)
            yield _Record(taken[0].number, cells, "".join(line.text for line in taken).rstrip("\r\n"), problem)
            continue
        problem = _STRAY_QUOTES.format(taken[0].number, taken[-1].number)
        yield from (_Record(line.number, [], line.text.rstrip("\r\n"), problem) for line in taken if line.text.strip())


def _could_be_separate_rows(lines: Sequence[Line], cells: Sequence[str], delimiter: str, padded: bool) -> bool:
    """Whether each line of a record looks like a whole row, and not like a part of a text."""
    texts = [line.text.rstrip("\r\n") for line in lines if line.text.strip()]
    if len(texts) < 2 or len(cells) < 2:
        return False
    if delimiter == "\t":
        return all(text.count("\t") >= len(cells) - 1 for text in texts)
    # Whatever quoted another cell would have escaped a stray quote too.
    if sum(text.count('"') for text in texts) != 2:
        return False
    # In prose a space follows a comma.
    splitter = re.compile(re.escape(delimiter) + ("" if padded else "(?! )"))
    rows = [splitter.split(text) for text in texts]
    # The outermost cell on the side that has no quote, such as an id or a label, is much alike from row to row.
    edge = -1 if texts[0].startswith('"') else 0
    is_number, words = cells[edge].isdecimal(), len(cells[edge].split())
    return all(
        len(row) >= len(cells) and row[edge].isdecimal() == is_number and len(row[edge].split()) <= words + 1
        for row in rows
    )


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
        self._text_fields = text_fields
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
        self._is_padded = first.raw.count(self.delimiter + " ") >= len(first.cells) - 1 > 0
        rest = chain((line for line in top if line.number >= first.line), lines)
        self._records = _split_records(rest, self.delimiter, padded=self._is_padded)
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
            if problem := problem or self._check_width(cells, first_width) or self._check_overflow(cells, raw):
                yield Row(line, problem=problem, raw=raw)
            else:
                yield without_guards(Row(line, self.header.name_cells(cells)))

    def _check_overflow(self, cells: Sequence[str], raw: str) -> str | None:
        """A delimiter that ends the header makes room for the rest of an unquoted text. A note may stand there too."""
        if self.delimiter == "\t" or not count_filled(cells[self.header.named_width :]):
            return None
        fields = self.header.name_cells(cells)
        text = fields[find_field(fields, self._text_fields) or ""]
        is_quoted = '"' + text.replace('"', '""') + '"' in raw
        has_ended = text.endswith((".", "!", "?")) and (self._is_padded or self.delimiter + " " not in raw)
        return None if is_quoted or has_ended else _CUT_TEXT.format(self.delimiter)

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
