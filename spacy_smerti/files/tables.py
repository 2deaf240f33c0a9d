"""What CSV files and workbooks share: finding the header below any title, and naming the cells."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..core.errors import SmertiError
from .rows import is_blank, plain_name

logger = logging.getLogger(__name__)

# How far down a header is looked for. Further would let a cell of data pass for one.
HEADER_SEARCH_ROWS = 30


def count_filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def find_header(rows: Sequence[Sequence[Any]], text_fields: Sequence[str]) -> int | None:
    """The index of the row that names the text column and has only narrower rows, such as a title, above it."""
    wanted = {plain_name(name) for name in text_fields}
    found, widest = None, 0
    for index, cells in enumerate(rows):
        width = count_filled(cells)
        names_text = any(isinstance(cell, str) and plain_name(cell) in wanted for cell in cells)
        if names_text and width > max(widest, 1):
            return index
        if names_text and widest <= 1 and found is None:
            # It may yet prove to be a title that reads "Text".
            found = index
        widest = max(widest, width)
    return found


def no_header_error(name: str, rows: Sequence[Sequence[Any]], text_fields: Sequence[str]) -> SmertiError:
    widest = max(rows, key=count_filled, default=())
    seen = ", ".join(repr(str(cell)[:40]) for cell in widest[:12] if not is_blank(cell))
    return SmertiError(
        f"{name} has no header with a column {' or '.join(map(repr, text_fields))}; its likeliest header is: {seen}. "
        "Name the text's column with --text-field, or make the column names the first row."
    )


def note_title(name: str, rows_above: Sequence[Sequence[Any]], header_line: int) -> None:
    if any(map(count_filled, rows_above)):
        logger.warning("%s: the header is on line %d; what stands above it is left out.", name, header_line)


class Header:
    """A key for each column. Columns with no name, or the same name, get keys of their own and lose nothing."""

    def __init__(self, name: str, cells: Sequence[Any], text_fields: Sequence[str]) -> None:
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

    def name_cells(self, cells: Sequence[Any]) -> dict[str, Any]:
        """A column with no name is a field only in the rows that fill it."""
        while count_filled(cells[len(self.labels) :]):
            self._add("")
        padded = [*cells, *[None] * (len(self.labels) - len(cells))]
        columns = zip(self.labels.items(), padded, strict=False)
        return {key: cell for (key, label), cell in columns if label or not is_blank(cell)}
