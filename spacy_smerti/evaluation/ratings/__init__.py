"""Ratings by people: blind sheets to fill in, and the means and agreement of the filled ones."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...core.errors import SmertiError
from ...files import read_rows
from ..saving import read_json, write_json, write_table, write_whole
from . import exchanges, rewrites

KEY, SHEETS = "key.json", "sheets"


def export_sheets(
    task: str | None, outputs: Mapping[str, Path], folder: Path, *, cases: int, raters: int, format: str, seed: int
) -> tuple[int, int]:
    """Draw from the cases that every system took. Returns how many were drawn, and the rows that a rater has."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SmertiError(f"{folder} is not an empty folder, and may hold ratings. Choose a new one.")
    rows = {system: [row.fields for row in read_rows(path)] for system, path in outputs.items()}
    if len({len(own) for own in rows.values()}) != 1 or not all("scores" in r for own in rows.values() for r in own):
        raise SmertiError("The files of outputs are damaged. Run `smerti evaluate` again to rewrite them.")
    shared = [i for i, line in enumerate(zip(*rows.values(), strict=True)) if all(row["scores"] for row in line)]
    if not shared:
        raise SmertiError("These systems share no case. Choose fewer with --system.")
    generator = random.Random(seed)
    drawn = generator.sample(shared, min(cases, len(shared)))
    lines = {str(index + 1): {system: own[index] for system, own in rows.items()} for index in drawn}
    form = _kind(task).make_form(lines, seed)
    for rater in range(1, raters + 1):
        for ending, items in form.sheets.items():
            write_table(folder / SHEETS / f"rater-{rater}{ending}.{format}", generator.sample(items, len(items)))
    write_whole(folder / SHEETS / "instructions.txt", form.instructions.encode())
    write_json(folder / KEY, {"task": task, **form.key})
    return len(drawn), sum(map(len, form.sheets.values()))


def summarise_ratings(key_path: Path, sheets: Sequence[Path]) -> dict[str, Any]:
    """Each sheet is one rater's."""
    key = read_json(key_path, "cases", made_by="smerti ratings export")
    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise SmertiError("A sheet is named twice, which would count its rater twice. Name each once.")
    return _kind(key.get("task")).summarise(key, sheets)


def _kind(task: str | None) -> Any:
    return rewrites if task == "rewrite" else exchanges
