"""Exchanges on cases that say which words must change, and to what."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy

from ...core.errors import SmertiError
from ...core.settings import TRUSTED
from ...files import Row
from ...jobs.task_kinds import EXCHANGING
from ..cases import read_nested, read_texts, read_words
from ..charts import trade_off_chart
from ..judges import Judges
from ..markup import colours_for, marked_output, safe, system_table
from ..metrics.adapt import FAULTS, THRESHOLDS, AdaptCase, count_words, score_line, trade_off
from .base import EvaluationTask, LineScores, Measure, Output, Outputs, Results, Scores
from .exchange import read_exchange

KINDS = ("adapt", "restraint", "no_fit")
# For each system. More would make the report slow to open.
MAX_LISTED = 500
# In the order in which they may rank the systems.
MEASURES = {
    "adapt": Measure("Adapt", "Of the cases in which other words must change too, the share with no fault.", 1),
    "restraint": Measure("Restraint", "Of the cases in which only the entity must change, the share with no fault.", 1),
    "old_replaced": Measure("Old replaced", "Of the cases that name only the old word, the share that replace it.", 1),
    "behind_leader": Measure("Behind", "The leader's first figure less this one's. An interval that holds 0 is a tie."),
    "confident": Measure("Confident", f"The share with a score of {TRUSTED} or more, no_fit cases aside."),
    "right_if_confident": Measure("Right if confident", "The share of those with no fault.", 1),
    "no_fit_flagged": Measure("No fit flagged", f"The share of no_fit cases that score under {TRUSTED}.", 1),
    "slot": Measure("Slot", "The share in which the entity did not replace the old word.", -1),
    "stale": Measure("Stale", "The share that leave a word which depends on the old entity.", -1),
    "fill": Measure("Fill", "The share that replace such a word with one that the case does not list.", -1),
    "collateral": Measure("Collateral", "The share that change another word.", -1),
}


class AdaptEvaluation(EvaluationTask):
    name = "adapt"
    job = EXCHANGING
    breakdowns = ("domain",)
    title = "Does the context follow the entity?"
    measures = MEASURES
    broken_down = ("adapt", "restraint", "old_replaced", "no_fit_flagged")
    main = (*broken_down, "right_if_confident")
    printed = ("adapt", "restraint", "old_replaced", *FAULTS, "confident", "right_if_confident", "no_fit_flagged")
    judges = Judges(fluency=None, content=None, tone=None)

    @staticmethod
    def recognises(rows: Sequence[Row]) -> bool:
        return any(row.get("entity") and (row.get("old") or row.get("kind") in KINDS) for row in rows)

    def read_case(self, row: Row) -> AdaptCase:
        asked, kind, old = read_exchange(row), read_words(row, "kind"), read_words(row, "old") or ""
        listed = read_nested(row, "stale")
        if not isinstance(listed, dict | None):
            raise SmertiError('"stale" must give each word its good replacements, as in {"barks": ["meows"]}.')
        stale = {phrase: read_texts("stale", fills) for phrase, fills in (listed or {}).items()}
        if kind is None and listed is not None:
            kind = "adapt" if stale else "restraint"
        if kind not in (*KINDS, None):
            raise SmertiError(f'"kind" is {kind!r}. Choose one of: {", ".join(KINDS)}.')
        if kind != "no_fit" and not old:
            raise SmertiError('the case has no "old". Name the words that the entity should replace.')
        for phrase in (old, *stale):
            if not count_words(phrase, content_only=False) <= count_words(row.text, content_only=False):
                raise SmertiError(f"{phrase!r} is not in the text, so no system could replace it. Correct the case.")
        free = read_texts("free", read_nested(row, "free"))
        return AdaptCase(
            row.text, asked.entity, asked.mask_rate, asked.domain, asked.instead_of, kind, old, stale, free
        )

    def score_lines(self, lines: Sequence[tuple[AdaptCase, Output]]) -> list[LineScores]:
        return [score_line(case, output) for case, output in lines]

    @staticmethod
    def figures(draws: numpy.ndarray, lines: Sequence[Mapping[str, Any]]) -> dict[str, numpy.ndarray]:
        """Each is a mean over the lines that count toward it, and is not a number in a draw that holds none."""
        with numpy.errstate(invalid="ignore"):
            return {
                name: draws @ [line.get(name, 0) for line in lines] / (draws @ counted)
                for name in MEASURES
                if any(counted := [name in line for line in lines])
            }

    def conclude(self, outputs: Outputs, scores: Scores) -> dict[str, Any]:
        faulty = {
            system: [
                {**self.cases[index]._asdict(), **outputs[system][index], "faults": faults}
                for index, line in lines.items()
                if (faults := _name_faults(line))
            ]
            for system, lines in scores.items()
        }
        return {
            "trade_off": {system: points for system, own in scores.items() if (points := trade_off([*own.values()]))},
            "faulty": {system: {"count": len(own), "listed": own[:MAX_LISTED]} for system, own in faulty.items()},
        }

    def show_sample(self, sample: Mapping[str, Any]) -> tuple[str, str, Sequence[str], dict[str, list[str]]]:
        rows = {
            system: [marked_output(sample["text"], output), _shown(output.get("smerti_score"))]
            for system, output in sample["outputs"].items()
        }
        return sample["entity"], sample["kind"] or "", ["Output", "Score"], rows

    def tables(self, results: Results) -> list[list[list[str]]]:
        rows = [
            [f"{system}: {share}", *(_shown(point[share]) for point in points)]
            for system, points in results["trade_off"].items()
            for share in ("kept", "right")
        ]
        return [[["Score of at least", *map(str, THRESHOLDS)], *rows]] if rows else []

    def sections(self, results: Results) -> dict[str, str]:
        colours, curves = colours_for(list(results["statuses"])), results["trade_off"]
        rows = {
            system: [f"{_shown(point['right'])}<small>{_shown(point['kept'])} kept</small>" for point in points]
            for system, points in curves.items()
        }
        table = system_table(map(str, THRESHOLDS), rows, colours, "The share right, by the lowest score that is kept")
        sections = {
            "Share kept against share right": "<p>What --min-score would do to the cases that each system took, no_fit "
            "cases aside. A system that gives no score keeps all that it writes.</p>"
            f'<div class="pair">{table}{trade_off_chart(curves, colours, TRUSTED)}</div>'
        }
        faulty = "".join(_list_faulty(system, **own) for system, own in results["faulty"].items())
        return (sections if curves else {}) | {"Faulty outputs": faulty}


def _name_faults(line: LineScores) -> list[str]:
    if "no_fit_flagged" in line:
        return [] if line["no_fit_flagged"] else ["not flagged"]
    return [] if line["right"] else [fault for fault in FAULTS if line.get(fault)] or ["slot"]


def _list_faulty(system: str, count: int, listed: Sequence[Mapping[str, Any]]) -> str:
    rows = []
    for each in listed:
        wanted = [f"{each['old']} → {each['entity']}" if each["old"] else f"{each['entity']} does not fit"]
        wanted += [f"{phrase} → {', '.join(fills)}" for phrase, fills in each["stale"].items()]
        output = marked_output(each["text"], each) + ("" if each["status"] == "ok" else f" {safe(each['text'])}")
        cells = [", ".join(each["faults"]), _shown(each.get("smerti_score")), output, "<br>".join(map(safe, wanted))]
        rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n")
    head = "".join(f'<th scope="col">{heading}</th>' for heading in ("Faults", "Score", "Output", "Wanted"))
    note = f" (the first {len(listed):,}; outputs/ has all)" if count > len(listed) else ""
    return (
        f'<details class="sample faulty"><summary>{safe(system)}: {count:,}{note}</summary><div class="scrolls">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></div></details>"
    )


def _shown(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.2f}"
