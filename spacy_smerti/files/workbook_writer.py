"""Writing xlsx. A zip can't be appended to, so rows are spooled as JSON and become a workbook last."""

import json
import math
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import closing
from datetime import date, datetime, time, timedelta
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from .writers import Encoded, OutputRow, TableWriter, to_text

# Excel's limits. openpyxl would cut a longer cell without a word.
MAX_CELL_LENGTH = 32_767
MAX_COLUMNS = 16_384
MAX_ROWS = 1_048_576
# Excel keeps 15 digits of a number, which would spoil a long id.
_MAX_EXACT_INTEGER = 10**15 - 1

# What XML can't hold or would change, and text that Excel would take for one of its own escapes.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_TIMES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class WorkbookWriter(TableWriter):
    is_streamable = False
    max_rows = MAX_ROWS - 1

    def start(self) -> bytes:
        return _line(list(self.columns.values()))

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        values = record.row.fields | record.added
        note = f"were bad and too long for a cell, and are cut at {MAX_CELL_LENGTH:,} characters"
        return Encoded(_line([values.get(key) for key in self.columns]), note if self.misfit(values) else None)

    def misfit(self, fields: Mapping[str, Any]) -> str | None:
        if len(self.columns) > MAX_COLUMNS:
            return f"a sheet holds {MAX_COLUMNS:,} columns"
        for key, value in fields.items():
            if isinstance(cell := _to_cell(value), str) and len(cell.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
                return f"{key!r} is longer than the {MAX_CELL_LENGTH:,} characters that an xlsx cell holds"
        return None

    def convert(self, spool: IO[bytes], target: IO[bytes]) -> None:
        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet("Results")
        sheet.freeze_panes = "A2"
        # A zip is written with seeks, which gzip and a file opened for appending don't allow.
        with tempfile.TemporaryFile() as draft:
            try:
                with closing(sheet):
                    for line in spool:
                        sheet.append([_from_cell(sheet, cell) for cell in json.loads(line)])
            except Exception as error:
                # With lxml installed, a full disk isn't reported as an OSError.
                raise OSError(f"the sheet can't be built in {tempfile.gettempdir()} ({error})") from error
            with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
                ExcelWriter(workbook, archive).save()
            draft.seek(0)
            shutil.copyfileobj(draft, target)


def _line(values: list[Any]) -> bytes:
    return json.dumps([_to_cell(value) for value in values]).encode() + b"\n"


def _to_cell(value: Any) -> Any:
    # A sheet has no time zones.
    if type(value) in _TIMES.values() and not getattr(value, "tzinfo", None):
        return {type(value).__name__: value.isoformat()}
    if isinstance(value, timedelta):
        return {"seconds": value.total_seconds()}
    is_exact_integer = isinstance(value, int) and abs(value) <= _MAX_EXACT_INTEGER
    if is_exact_integer or (isinstance(value, float) and math.isfinite(value)):
        return value
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", to_text(value)) or None


def _from_cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, dict):
        [(kind, stored)] = value.items()
        return timedelta(seconds=stored) if kind == "seconds" else _TIMES[kind].fromisoformat(stored)
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, value)
    # openpyxl takes "=..." for a formula and "#N/A" for an error; the prefix keeps it text when the cell is edited.
    if cell.data_type != "s":
        cell.data_type = "s"
        cell.quotePrefix = True
    return cell
