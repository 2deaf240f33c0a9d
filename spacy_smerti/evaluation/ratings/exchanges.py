"""The rating of exchanges (Feng et al., 2019): content, sentiment and fluency, each from 1 to 5, on one sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...core.errors import SmertiError
from ...files import Row
from .agreement import krippendorff_alpha
from .sheets import FLUENCY_SCALE, Line, RatingForm, item_name, ratings_of, read_scale, read_sheet, sum_up

CRITERIA = ("content", "sentiment", "fluency")
INSTRUCTIONS = f"""\
Each row has an original text, an entity, and a rewrite that should be about that entity.
Give the rewrite three whole numbers from 1 to 5. Leave a cell empty if you can't say. Don't change the other columns.

content    5: plainly about the entity, and the rest fits it.  3: it is there, but the rest doesn't fit.  1: unrelated.
sentiment  5: as positive or negative as the original.  3: clearly weaker or stronger.  1: the opposite.
fluency    {FLUENCY_SCALE}
"""


def make_form(lines: Mapping[str, Line], seed: int) -> RatingForm:
    items: dict[str, dict[str, Any]] = {}
    key: dict[str, dict[str, str]] = defaultdict(dict)
    for number, line in lines.items():
        for system, own in line.items():
            shown = {"original": own["text"], "entity": own["entity"], "rewrite": own["replaced"]}
            key[number][system] = item = item_name("t", seed, shown)
            items[item] = {"item": item, **shown, **dict.fromkeys(CRITERIA)}
    return RatingForm(INSTRUCTIONS, {"": list(items.values())}, {"cases": key})


def summarise(key: Mapping[str, Any], sheets: Sequence[Path]) -> dict[str, Any]:
    cases = key["cases"].values()
    items = {item for case in cases for item in case.values()}
    filled = [ratings for sheet in sheets if (ratings := read_sheet(sheet, items, _read))]
    if not filled:
        raise SmertiError(f"The sheets hold no rating. Fill in {', '.join(CRITERIA)} with numbers from 1 to 5.")
    criteria = {}
    for criterion in CRITERIA:
        given = ratings_of(filled, criterion)
        rated = [{system: given.get(item, []) for system, item in case.items()} for case in cases]
        criteria[criterion] = sum_up(given, rated, krippendorff_alpha(given.values()))
    return {"raters": len(filled), "criteria": criteria}


def _read(item: str, row: Row) -> Iterator[tuple[str, int]]:
    return ((name, read_scale(name, value)) for name in CRITERIA if (value := row.get(name)) is not None)
