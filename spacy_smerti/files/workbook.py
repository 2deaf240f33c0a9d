"""Reading xlsx workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from ..core.errors import SmertiError
from .rows import LONE_SURROGATE, SURROGATE, Row, find_field
from .tables import HEADER_SEARCH_ROWS, Header, count_filled, find_header, no_header_error, note_title


class WorkbookTable:
    def __init__(
        self, name: str, file: IO[bytes], text_fields: Sequence[str], sheet: str | None, resources: ExitStack
    ) -> None:
        self._name = name
        self._text_fields = text_fields
        with self._explaining_damage(), warnings.catch_warnings():
            # They concern styles and extensions, which aren't read.
            warnings.simplefilter("ignore")
            # openpyxl gives a formula or its result, never both, and a workbook that a script wrote has no results.
            self._results, self._formulas = (
                resources.enter_context(closing(openpyxl.load_workbook(file, read_only=True, data_only=data_only)))
                for data_only in (True, False)
            )
        titles = [worksheet.title for worksheet in self._results.worksheets]
        if sheet is not None and sheet not in titles:
            raise SmertiError(f"{name} has no sheet {sheet!r}. Give --sheet one of: {', '.join(titles)}.")
        tops = {title: list(islice(self._cells(title), HEADER_SEARCH_ROWS)) for title in ([sheet] if sheet else titles)}
        found = {title: index for title, top in tops.items() if (index := find_header(top, text_fields)) is not None}
        if not found:
            raise no_header_error(name, [cells for top in tops.values() for cells in top], text_fields)
        if len(found) > 1:
            raise SmertiError(f"{name} has texts on several sheets: {', '.join(found)}. Choose one with --sheet.")
        [(self._title, self._header_index)] = found.items()
        note_title(name, tops[self._title][: self._header_index], self._header_index + 1)
        self.header = Header(name, tops[self._title][self._header_index], text_fields)

    def __iter__(self) -> Iterator[Row]:
        for line, cells in islice(enumerate(self._cells(self._title), 1), self._header_index + 1, None):
            if count_filled(cells):
                yield self._check_text(Row(line, self.header.name_cells(cells)))

    def _check_text(self, row: Row) -> Row:
        if any(isinstance(value, str) and SURROGATE.search(value) for value in row.fields.values()):
            return replace(row, problem=LONE_SURROGATE)
        key = find_field(row.fields, self._text_fields)
        if key is not None and not isinstance(value := row.fields[key], str):
            # As the same sheet would read if it were saved as CSV.
            row.fields[key] = "" if value is None else str(value)
        return row

    def _cells(self, title: str) -> Iterator[list[Any]]:
        sheets = self._results[title], self._formulas[title]
        for sheet in sheets:
            # Some programs record a wrong size, and openpyxl would stop there.
            sheet.reset_dimensions()
        with self._explaining_damage():
            for results, formulas in zip(sheets[0].iter_rows(), sheets[1].iter_rows(values_only=True), strict=True):
                yield [_value(result, formula) for result, formula in zip(results, formulas, strict=True)]

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A damaged workbook can raise nearly anything from inside openpyxl.
            raise SmertiError(f"{self._name} is not a readable xlsx workbook ({error}). Save it again.") from error


def _value(result: Any, formula: Any) -> Any:
    value = result.value
    # The type "str" marks a formula whose result is the empty string.
    if value is None and result.data_type != "str":
        value = getattr(formula, "text", formula)
    if isinstance(value, str) and "_x" in value:
        # Excel writes a carriage return as _x000D_, and may write an emoji as two such halves.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return value
