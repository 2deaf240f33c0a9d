"""The rating of rewrites (Logeswaran et al., 2018): content, attribute and fluency, each on a sheet of its own."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from string import ascii_uppercase
from typing import Any

from ...core.errors import SmertiError
from ...files import Row
from ...files.rows import parse_label
from ..texts import normalised
from .agreement import krippendorff_alpha, nominal
from .sheets import FLUENCY_SCALE, Line, RatingForm, item_name, ratings_of, read_scale, read_sheet, sum_up

TASKS = ("content", "attribute", "fluency")
NO_PREFERENCE, NEUTRAL = "no preference", "neutral"
INSTRUCTIONS = f"""\
You have three sheets. Fill in the last column of each, in this order, as the third shows what the texts were made from.
Leave a cell empty if you can't say. Don't change the other columns. Ignore capitals and spacing.

attribute  Which of these the text is: {{labels}}.
fluency    {FLUENCY_SCALE}
content    The letter of every candidate that has the reference's content and the wanted attribute, as in "A, C".
           If none has, write "{NO_PREFERENCE}".
"""


def make_form(lines: Mapping[str, Line], seed: int) -> RatingForm:
    generator, cases, labels = random.Random(seed), {}, set()
    rows: dict[str, dict[str, dict[str, Any]]] = {task: {} for task in TASKS}
    for number, line in lines.items():
        if len(line) > len(ascii_uppercase):
            raise SmertiError(f"A sheet has room for {len(ascii_uppercase)} systems. Choose fewer with --system.")
        case = next(iter(line.values()))
        labels |= {case["target"], case["label"]}
        # A system's own way with capitals and spaces would give it away.
        (reference,), written = normalised([case["text"]]) + normalised([own["rewritten"] for own in line.values()])
        texts = dict(zip(line, written, strict=True))
        candidates = generator.sample(sorted(set(written)), len(set(written)))
        letters = dict(zip(candidates, ascii_uppercase, strict=False))
        shown = {"reference": reference, "wanted": case["target"]} | dict.fromkeys(ascii_uppercase[: len(line)])
        item = item_name("c", seed, number)
        rows["content"][item] = {"item": item, **shown, **{letters[text]: text for text in letters}, "content": None}
        cases[number] = {"target": case["target"], "content": dict.fromkeys(line, item)}
        cases[number]["letters"] = {system: letters[text] for system, text in texts.items()}
        for task in ("attribute", "fluency"):
            cases[number][task] = items = {
                system: item_name(task[0], seed, [task, text]) for system, text in texts.items()
            }
            rows[task] |= {item: {"item": item, "text": texts[system], task: None} for system, item in items.items()}
    answers = [*sorted(labels - {None, NEUTRAL}), NEUTRAL]
    sheets = {f"-{task}": list(own.values()) for task, own in rows.items()}
    return RatingForm(INSTRUCTIONS.format(labels=", ".join(answers)), sheets, {"labels": answers, "cases": cases})


def summarise(key: Mapping[str, Any], sheets: Sequence[Path]) -> dict[str, Any]:
    """The means for content and attribute are shares: of ratings that pick the system, and that name its target."""
    cases = list(key["cases"].values())
    tasks = {item: task for case in cases for task in TASKS for item in case[task].values()}
    letters = {item: sorted(set(case["letters"].values())) for case in cases for item in case["content"].values()}

    def read(item: str, row: Row) -> Iterator[tuple[str, Any]]:
        if (value := row.get(task := tasks[item])) is None:
            return
        if task == "content":
            yield task, _read_picks(value, letters[item])
        else:
            yield task, _read_label(value, key["labels"]) if task == "attribute" else read_scale(task, value)

    filled = [read_sheet(sheet, tasks, read) for sheet in sheets]
    if not any(filled):
        raise SmertiError("The sheets hold no rating. Fill in the last column of each, as instructions.txt says.")
    picks, labels, marks = (ratings_of(filled, task) for task in TASKS)
    picked, has_target, fluency = [], [], []
    for case in cases:
        own = {task: case[task].items() for task in TASKS}
        picked.append({s: [case["letters"][s] in each for each in picks.get(item, [])] for s, item in own["content"]})
        has_target.append(
            {s: [each == case["target"] for each in labels.get(item, [])] for s, item in own["attribute"]}
        )
        fluency.append({s: marks.get(item, []) for s, item in own["fluency"]})
    # Each candidate is a unit that a rater picks or leaves.
    units = ([letter in each for each in given] for item, given in picks.items() for letter in letters[item])
    none_picked = fmean(fmean(not each for each in given) for given in picks.values()) if picks else None
    return {
        "raters": max(sum(any(rated == task for _, rated in sheet) for sheet in filled) for task in TASKS),
        "criteria": {
            "content": sum_up(picks, picked, krippendorff_alpha(units, nominal)) | {"no_preference": none_picked},
            "attribute": sum_up(labels, has_target, krippendorff_alpha(labels.values(), nominal)),
            "fluency": sum_up(marks, fluency, krippendorff_alpha(marks.values())),
        },
    }


def _read_picks(value: Any, letters: Sequence[str]) -> set[str]:
    words = re.findall(r"\w+", str(value).upper())
    if " ".join(words).lower() in (NO_PREFERENCE, "none"):
        return set()
    picks = "".join(word for word in words if word != "AND")
    # "A-C" may be two candidates or three.
    if not picks or not set(picks) <= set(letters) or re.search("[-–]", str(value)):
        raise SmertiError(
            f'content is {value!r}. Give some of the letters {", ".join(letters)}, or "{NO_PREFERENCE}", or nothing.'
        )
    return set(picks)


def _read_label(value: Any, labels: Sequence[str]) -> str:
    label = parse_label(value)
    if label is None or label not in labels:
        raise SmertiError(f"attribute is {value!r}. Give one of {', '.join(labels)}, or nothing.")
    return label
