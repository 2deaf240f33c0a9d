"""What the sheets of every task share: naming their rows, reading them back, and summing up a criterion."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ...core.errors import SmertiError
from ...files import Row, parse_number, read_rows
from ...files.rows import blaming

FLUENCY_SCALE = (
    "5: no errors.  4: one or two.  3: partly coherent, glaring errors.  2: incoherent.  1: wholly ungrammatical."
)

# A case, as each system's row of the evaluation's outputs.
Line = Mapping[str, Mapping[str, Any]]


class RatingForm(NamedTuple):
    """What each rater is given, and the key to it."""

    instructions: str
    # From the ending of each sheet's name to its rows.
    sheets: dict[str, list[dict[str, Any]]]
    key: dict[str, Any]


def item_name(letter: str, seed: int, shown: Any) -> str:
    """Systems that wrote the same text share a row. The letter stops a spreadsheet from reading a number."""
    return letter + hashlib.sha256(ascii([seed, shown]).encode()).hexdigest()[:10]


def read_sheet(
    path: Path, items: Collection[str], read: Callable[[str, Row], Iterator[tuple[str, Any]]]
) -> dict[tuple[str, str], Any]:
    """From an item and a criterion to its rating. `read` gives those of an item's row."""
    ratings: dict[tuple[str, str], Any] = {}
    seen = set()
    for row in read_rows(path, text_fields=["item"]):
        with blaming(path, row):
            item = row.text.strip()
            if row.problem or item not in items:
                raise SmertiError(f"{row.problem or f'the key has no item {item!r}'}. Give this sheet's own key.")
            if item in seen:
                raise SmertiError(f"the item {item} is there twice. Give each rater a sheet of their own.")
            seen.add(item)
            ratings |= {(item, criterion): rating for criterion, rating in read(item, row)}
    return ratings


def read_scale(criterion: str, value: Any) -> int:
    number = parse_number(value)
    if number is None or number not in (1, 2, 3, 4, 5):
        raise SmertiError(f"{criterion} is {value!r}. Give a whole number from 1 to 5, or nothing.")
    return int(number)


def ratings_of(filled: Sequence[Mapping[tuple[str, str], Any]], criterion: str) -> dict[str, list[Any]]:
    """Each item's, from all the sheets."""
    given: dict[str, list[Any]] = {}
    for sheet in filled:
        for (item, rated), rating in sheet.items():
            if rated == criterion:
                given.setdefault(item, []).append(rating)
    return given


def sum_up(
    given: Mapping[str, Sequence[Any]], cases: Sequence[Mapping[str, Sequence[float]]], alpha: float | None
) -> dict[str, Any]:
    """`cases` have each system's ratings as numbers. A mean is over those in which every system has one."""
    complete = [case for case in cases if all(case.values())]
    systems = complete[0] if complete else ()
    return {
        "ratings": sum(map(len, given.values())),
        "cases": len(complete),
        "means": {system: fmean(fmean(case[system]) for case in complete) for system in systems},
        "alpha": alpha,
    }
