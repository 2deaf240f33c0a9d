"""The apostrophe that keeps a spreadsheet from running a cell of CSV as a formula: adding it, and taking it off."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..core.edits import Edit, splice
from .rows import Row, plain_name

# A leading + - or @ is common in ordinary text, so it counts only with a call or a link to a program behind it.
# A text's own apostrophes before a formula get one more, so that they can be told from the guard.
_FORMULA = re.compile(r"'*\s*(?:=|[+@-](?:.*\w\(|[^|]*\|[^!]*!))", re.DOTALL)


def with_guard(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def without_guards(row: Row) -> Row:
    """A row of CSV or TSV as it was before a job wrote it. Anyone else's row stays as it is."""
    bare = {key: cell[1:] for key, cell in row.fields.items() if cell and cell[0] == "'" and _FORMULA.match(cell)}
    if not bare or not (jobs_edits := _edits_of_jobs(row.fields)):
        return row
    fields = row.fields | bare
    # The edits don't count a guard, so they show when a job wrote the apostrophe as a part of its text.
    if any(_fit(edits, row.fields) and not _fit(edits, fields) for edits in jobs_edits):
        return row
    return replace(row, fields=fields, guarded={key: row.fields[key] for key in bare})


def _edits_of_jobs(fields: dict[str, Any]) -> list[list[Edit]]:
    found = []
    for key, cell in fields.items():
        with suppress(ValueError, TypeError, RecursionError):
            if plain_name(key).endswith("edits") and cell and cell.startswith("["):
                found.append([Edit(**edit) for edit in json.loads(cell)])
    return found


def _fit(edits: list[Edit], fields: dict[str, Any]) -> bool:
    """Whether the edits turn one cell into another."""
    with suppress(ValueError, TypeError):
        return any(splice(cell, edits) in fields.values() for cell in fields.values() if cell and edits)
    return False
