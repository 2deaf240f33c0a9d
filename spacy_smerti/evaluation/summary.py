"""From each system's scores to tables: means and bootstrap intervals, on cases that the systems share."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy

from .tasks.base import EvaluationTask, Scores

# More draws steady the ends of an interval, and take longer.
BOOTSTRAP_DRAWS = 1000
INTERVAL = (2.5, 97.5)
_POS_ORDER = ("noun", "verb", "adjective", "phrase")


def compare(cases: Sequence[Any], scores: Scores, seed: int, task: type[EvaluationTask]) -> list[dict[str, Any]]:
    """A comparison for the cases that each system took, and for those that all took, largest first.

    Each holds every system that took all of its cases, so no mean stands beside one over other cases.
    """
    taken = [frozenset(lines) for lines in scores.values() if lines]
    comparisons = []
    for shared in sorted(dict.fromkeys([*taken, frozenset.intersection(*taken)]), key=len, reverse=True):
        if shared:
            able = {name: lines for name, lines in scores.items() if shared <= lines.keys()}
            by = {
                field: [{"value": value, **_table(cases, able, group, seed, task)} for value, group in groups]
                for field in task.breakdowns
                if (groups := _groups(cases, sorted(shared), field))
            }
            comparisons.append({"overall": _table(cases, able, sorted(shared), seed, task), "by": by})
    return comparisons


def _groups(cases: Sequence[Any], indices: Sequence[int], field: str) -> list[tuple[Any, list[int]]]:
    groups = defaultdict(list)
    for index in indices:
        if (value := getattr(cases[index], field)) is not None:
            groups[value].append(index)
    order = {pos: place for place, pos in enumerate(_POS_ORDER)}
    return sorted(groups.items(), key=lambda group: (order.get(group[0], len(order)), group[0]))


def _table(
    cases: Sequence[Any], scores: Scores, indices: Sequence[int], seed: int, task: type[EvaluationTask]
) -> dict[str, Any]:
    counts = _draw([tuple(getattr(cases[i], field) for field in task.line_fields) for i in indices], seed)
    figures = {system: task.figures(counts, [lines[i] for i in indices]) for system, lines in scores.items()}
    ranks = {system: next(iter(own.values())) for system, own in figures.items()}
    leader = max(ranks, key=lambda system: ranks[system][0])
    systems = {
        system: {name: _estimate(draws) for name, draws in own.items()}
        | {"behind_leader": _estimate(ranks[leader] - ranks[system])}
        for system, own in figures.items()
    }
    return {"cases": len(indices), "leader": leader, "systems": systems}


def _draw(line_keys: Sequence[tuple], seed: int) -> numpy.ndarray:
    """How often each case counts in the mean itself (row 0), and in each bootstrap draw, the same for every system."""
    lines: dict[tuple, int] = {}
    line_of_case = [lines.setdefault(key, len(lines)) for key in line_keys]
    generator = numpy.random.default_rng(seed)
    counts = numpy.ones((1 + BOOTSTRAP_DRAWS, len(line_keys)))
    for draw in counts[1:]:
        draw[:] = numpy.bincount(generator.integers(len(lines), size=len(lines)), minlength=len(lines))[line_of_case]
    return counts


def _estimate(draws: numpy.ndarray) -> dict[str, float]:
    low, high = numpy.nanpercentile(draws[1:], INTERVAL)
    return {"mean": round(float(draws[0]), 6), "low": round(float(low), 6), "high": round(float(high), 6)}
