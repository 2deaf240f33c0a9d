"""What CSV files and workbooks share: finding the header below any title, and naming the cells."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..core.errors import SmertiError
from .rows import is_blank, parse_number, plain_name

logger = logging.getLogger(__name__)

# How far down a header is looked for. Further would let a cell of data pass for one.
HEADER_SEARCH_ROWS = 30

Cells = Sequence[Any]


def count_filled(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def find_header(rows: Sequence[Cells], text_fields: Sequence[str]) -> int | None:
    """The index of the row that names the text column and has only a title, or other narrower rows, above it."""
    wanted = {plain_name(name) for name in text_fields}
    filled = {index: cells for index, cells in enumerate(rows) if count_filled(cells)}
    lone = None
    for index, cells in filled.items():
        column = next((n for n, cell in enumerate(cells) if isinstance(cell, str) and plain_name(cell) in wanted), None)
        above, below = [row for n, row in filled.items() if n < index], [row for n, row in filled.items() if n > index]
        if column is None or (above and _is_data(cells, column, above, below)):
            continue
        if count_filled(cells) > 1 and (lone is None or (above[-1] is filled[lone] and _heads(cells, column, below))):
            return index
        # It may yet prove to be a title that reads "Text".
        lone = index if lone is None else lone
    return lone


def _heads(cells: Cells, column: int, below: Sequence[Cells]) -> bool:
    """Whether the rows below are a table of these columns."""
    fitting = [row for row in below if len(row) == len(cells) and row[column] != cells[column]]
    return 2 * len(fitting) > len(below)


def _is_data(cells: Cells, column: int, above: Sequence[Cells], below: Sequence[Cells]) -> bool:
    """Whether a row that is not the first holds the word "text" as a value, and not as a column's name."""
    width, widest_above = count_filled(cells), max(map(count_filled, above))
    if width == 1:
        return widest_above > 1 or any(_is_sentence(cell) for row in above for cell in row)
    if width <= widest_above:
        return True
    if widest_above == 1 and not any(is_blank(row[0]) for row in above):
        # Either a title, or a lone column in which some texts have commas.
        return _is_sentence(cells[-1]) or 2 * sum(len(row) == 1 for row in below) >= max(1, len(below))
    # A data frame leaves its index with no name, so its header is narrower than its rows.
    has_index = width > 2 and any(is_blank(row[0]) and count_filled(row) == len(cells) - 1 for row in above)
    recurs = any(list(row[column : column + 1]) == [cells[column]] and row != cells for row in below)
    looks_like_values = any(_is_sentence(cell) or parse_number(cell) is not None for cell in cells)
    return has_index or looks_like_values or (recurs and widest_above > 1)


def _is_sentence(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell.split()) > 1 and cell.rstrip().endswith((".", "!"))


def no_header_error(name: str, rows: Sequence[Cells], text_fields: Sequence[str]) -> SmertiError:
    # Without the first cell, which a data frame's header leaves empty.
    widest = max(filter(count_filled, rows), key=lambda cells: count_filled(cells[1:]), default=())
    seen = ", ".join(repr(str(cell)[:40]) for cell in widest[:12] if not is_blank(cell))
    return SmertiError(
        f"{name} has no header with a column {' or '.join(map(repr, text_fields))}; its likeliest header is: {seen}. "
        "Name the text's column with --text-field, or make the column names the first row."
    )


def note_title(name: str, rows_above: Sequence[Cells], header_line: int) -> None:
    if any(map(count_filled, rows_above)):
        logger.warning("%s: the header is on line %d; what stands above it is left out.", name, header_line)


class Header:
    """A key for each column. Columns with no name, or the same name, get keys of their own and lose nothing."""

    def __init__(self, name: str, cells: Cells, text_fields: Sequence[str]) -> None:
        # From each key to the column's name in the file.
        self.labels: dict[str, str] = {}
        for cell in cells:
            self._add("" if is_blank(cell) else str(cell))
        self.named_width = max(index for index, label in enumerate(self.labels.values(), 1) if label)
        self.width = len(cells)
        self.repeated = [label for label, count in Counter(self.labels.values()).items() if label and count > 1]
        self._name = name
        self.refuse_repeats(text_fields)

    def refuse_repeats(self, names: Sequence[str]) -> None:
        for label in self.repeated:
            if plain_name(label) in map(plain_name, names):
                raise SmertiError(f"{self._name} has more than one column named {label!r}. Rename all but one.")

    def _add(self, label: str) -> None:
        position = len(self.labels) + 1
        key = label or f"column {position}"
        while key in self.labels:
            key += f" ({position})"
        self.labels[key] = label

    def name_cells(self, cells: Cells) -> dict[str, Any]:
        """A column with no name is a field only in the rows that fill it."""
        while count_filled(cells[len(self.labels) :]):
            self._add("")
        padded = [*cells, *[None] * (len(self.labels) - len(cells))]
        columns = zip(self.labels.items(), padded, strict=False)
        return {key: cell for (key, label), cell in columns if label or not is_blank(cell)}
