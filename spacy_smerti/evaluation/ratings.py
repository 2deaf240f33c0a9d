"""Ratings by people: blind sheets to fill in, and the means and agreement of the filled ones."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, variance
from typing import Any

from ..core.errors import SmertiError
from ..files import parse_number, read_rows
from .saving import read_json, write_json, write_table, write_whole

CRITERIA = ("content", "sentiment", "fluency")
KEY, SHEETS = "key.json", "sheets"
INSTRUCTIONS = """\
Each row has an original text, an entity, and a rewrite that should be about that entity.
Give the rewrite three whole numbers from 1 to 5. Leave a cell empty if you can't say. Don't change the other columns.

content    5: plainly about the entity, and the rest fits it.  3: it is there, but the rest doesn't fit.  1: unrelated.
sentiment  5: as positive or negative as the original.  3: clearly weaker or stronger.  1: the opposite.
fluency    5: no errors.  4: one or two.  3: partly coherent, glaring errors.  2: incoherent.  1: wholly ungrammatical.
"""


def export_sheets(
    outputs: Mapping[str, Path], folder: Path, *, cases: int, raters: int, format: str, seed: int
) -> tuple[int, int]:
    """Draw from the cases that every system took. Returns how many were drawn, and the rows of a sheet."""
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
    items: dict[str, dict[str, Any]] = {}
    key: dict[str, dict[str, str]] = defaultdict(dict)
    for index in drawn:
        for system, own in rows.items():
            shown = {"original": own[index]["text"], "entity": own[index]["entity"], "rewrite": own[index]["replaced"]}
            # Systems that wrote the same text share a row. The letter stops a spreadsheet from reading a number.
            item = "t" + hashlib.sha256(ascii([seed, shown]).encode()).hexdigest()[:10]
            items[item] = {"item": item, **shown, **dict.fromkeys(CRITERIA)}
            key[str(index + 1)][system] = item
    for rater in range(1, raters + 1):
        write_table(folder / SHEETS / f"rater-{rater}.{format}", generator.sample(list(items.values()), len(items)))
    write_whole(folder / SHEETS / "instructions.txt", INSTRUCTIONS.encode())
    write_json(folder / KEY, {"cases": key})
    return len(drawn), len(items)


def summarise_ratings(key_path: Path, sheets: Sequence[Path]) -> dict[str, Any]:
    """Each sheet is one rater's. A mean is over the cases in which every system's output has a rating."""
    key = read_json(key_path, "cases", made_by="smerti ratings export")["cases"]
    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise SmertiError("A sheet is named twice, which would count its rater twice. Name each once.")
    items = {item for case in key.values() for item in case.values()}
    filled = [ratings for sheet in sheets if (ratings := _read_sheet(sheet, items))]
    if not filled:
        raise SmertiError(f"The sheets hold no rating. Fill in {', '.join(CRITERIA)} with numbers from 1 to 5.")
    criteria = {}
    for criterion in CRITERIA:
        given = {item: [own[item, criterion] for own in filled if (item, criterion) in own] for item in sorted(items)}
        complete = [case for case in key.values() if all(given[item] for item in case.values())]
        systems = complete[0] if complete else ()
        criteria[criterion] = {
            "ratings": sum(map(len, given.values())),
            "cases": len(complete),
            "means": {system: fmean(fmean(given[case[system]]) for case in complete) for system in systems},
            "alpha": krippendorff_alpha(given.values()),
        }
    return {"raters": len(filled), "criteria": criteria}


def _read_sheet(path: Path, items: set[str]) -> dict[tuple[str, str], int]:
    ratings, seen = {}, set()
    for row in read_rows(path, text_fields=["item"]):
        item, place = row.text.strip(), f"{path}, line {row.line}"
        if row.problem or item not in items:
            raise SmertiError(f"{place}: {row.problem or f'the key has no item {item!r}'}. Give this sheet's own key.")
        if item in seen:
            raise SmertiError(f"{place}: the item {item} is there twice. Give each rater a sheet of their own.")
        seen.add(item)
        for criterion in CRITERIA:
            if (value := row.get(criterion)) is not None:
                number = parse_number(value)
                if number is None or number not in (1, 2, 3, 4, 5):
                    raise SmertiError(
                        f"{place}: {criterion} is {value!r}. Give a whole number from 1 to 5, or nothing."
                    )
                ratings[item, criterion] = int(number)
    return ratings


def krippendorff_alpha(items: Iterable[Sequence[int]]) -> float | None:
    """For interval data: 1 is full agreement and 0 is chance. `None` with one rater, or if all ratings are equal."""
    paired = [ratings for ratings in items if len(ratings) > 1]
    everything = [rating for ratings in paired for rating in ratings]
    if len(set(everything)) < 2:
        return None
    within = sum(len(ratings) * variance(ratings) for ratings in paired) / len(everything)
    return 1 - within / variance(everything)
