"""From each system's scores to tables: means and bootstrap intervals, on cases that the systems share."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy

from .metrics import stes

# More draws steady the ends of an interval, and take longer.
BOOTSTRAP_DRAWS = 1000
INTERVAL = (2.5, 97.5)
_POS_ORDER = ("noun", "verb", "adjective", "phrase")

# From the index of each case that a system took to its measures.
Scores = Mapping[int, Mapping[str, Any]]


class Tabulation(NamedTuple):
    # The fields of a case to break the results down by.
    breakdowns: Sequence[str]
    # Cases that agree in these fields are not independent, so they are drawn together.
    line_fields: Sequence[str]
    # From how often each draw holds each case, and the cases' measures, to the figures of each draw. The first ranks.
    figures: Callable[[numpy.ndarray, Sequence[Mapping[str, Any]]], dict[str, numpy.ndarray]]


def _exchange_figures(counts: numpy.ndarray, lines: Sequence[Mapping[str, float]]) -> dict[str, numpy.ndarray]:
    names = list(lines[0])
    totals = counts @ numpy.array([[line[name] for name in names] for line in lines])
    means = dict(zip(names, totals.T / counts.sum(axis=1), strict=True))
    return {"stes": stes(means["spa"], means["slor"], means["css"]), **means}


EXCHANGES = Tabulation(("pos", "domain", "mask_rate"), ("text", "entity"), _exchange_figures)


def compare(
    cases: Sequence[Any], scores: Mapping[str, Scores], seed: int, tabulation: Tabulation = EXCHANGES
) -> list[dict[str, Any]]:
    """A comparison for the cases that each system took, and for those that all took, largest first.

    Each holds every system that took all of its cases, so no mean stands beside one over other cases.
    """
    taken = [frozenset(lines) for lines in scores.values() if lines]
    comparisons = []
    for shared in sorted(dict.fromkeys([*taken, frozenset.intersection(*taken)]), key=len, reverse=True):
        if shared:
            able = {name: lines for name, lines in scores.items() if shared <= lines.keys()}
            by = {
                field: [{"value": value, **_table(cases, able, group, seed, tabulation)} for value, group in groups]
                for field in tabulation.breakdowns
                if (groups := _groups(cases, sorted(shared), field))
            }
            comparisons.append({"overall": _table(cases, able, sorted(shared), seed, tabulation), "by": by})
    return comparisons


def _groups(cases: Sequence[Any], indices: Sequence[int], field: str) -> list[tuple[Any, list[int]]]:
    groups = defaultdict(list)
    for index in indices:
        if (value := getattr(cases[index], field)) is not None:
            groups[value].append(index)
    order = {pos: place for place, pos in enumerate(_POS_ORDER)}
    return sorted(groups.items(), key=lambda group: (order.get(group[0], len(order)), group[0]))


def _table(
    cases: Sequence[Any], scores: Mapping[str, Scores], indices: Sequence[int], seed: int, tabulation: Tabulation
) -> dict[str, Any]:
    counts = _draw([tuple(getattr(cases[i], field) for field in tabulation.line_fields) for i in indices], seed)
    figures = {system: tabulation.figures(counts, [lines[i] for i in indices]) for system, lines in scores.items()}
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
    low, high = numpy.percentile(draws[1:], INTERVAL)
    return {"mean": round(float(draws[0]), 6), "low": round(float(low), 6), "high": round(float(high), 6)}
