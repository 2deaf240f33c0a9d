"""From each system's scores to tables: means and bootstrap intervals, on cases that the systems share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy

from .cases import Case
from .metrics import stes

# More draws steady the ends of an interval, and take longer.
BOOTSTRAP_DRAWS = 1000
INTERVAL = (2.5, 97.5)
BREAKDOWNS = ("pos", "domain", "mask_rate")
# Which way is better. The other measures describe, and have no best.
DIRECTIONS = {"stes": 1, "spa": 1, "slor": 1, "css": 1, "tone": 1, "has_entity": 1, "garbled": -1, "repeats": -1}
_POS_ORDER = ("noun", "verb", "adjective", "phrase")

# From the index of each case that a system took to its measures.
Scores = Mapping[int, Mapping[str, float]]


def compare(cases: Sequence[Case], scores: Mapping[str, Scores], seed: int) -> list[dict[str, Any]]:
    """A comparison for the cases that each system took, and for those that all took, largest first.

    Each holds every system that took all of its cases, so no mean stands beside one over other cases.
    """
    taken = [frozenset(lines) for lines in scores.values() if lines]
    comparisons = []
    for shared in sorted(dict.fromkeys([*taken, frozenset.intersection(*taken)]), key=len, reverse=True):
        if shared:
            able = {name: lines for name, lines in scores.items() if shared <= lines.keys()}
            by = {
                field: [{"value": value, **_table(cases, able, group, seed)} for value, group in groups]
                for field in BREAKDOWNS
                if (groups := _groups(cases, sorted(shared), field))
            }
            comparisons.append({"overall": _table(cases, able, sorted(shared), seed), "by": by})
    return comparisons


def _groups(cases: Sequence[Case], indices: Sequence[int], field: str) -> list[tuple[Any, list[int]]]:
    groups = defaultdict(list)
    for index in indices:
        if (value := getattr(cases[index], field)) is not None:
            groups[value].append(index)
    order = {pos: place for place, pos in enumerate(_POS_ORDER)}
    return sorted(groups.items(), key=lambda group: (order.get(group[0], len(order)), group[0]))


def _table(cases: Sequence[Case], scores: Mapping[str, Scores], indices: Sequence[int], seed: int) -> dict[str, Any]:
    weights = _weights([cases[index] for index in indices], seed)
    means = {}
    for system, lines in scores.items():
        names = list(lines[indices[0]])
        values = numpy.array([[lines[index][name] for name in names] for index in indices])
        own = dict(zip(names, (weights @ values).T, strict=True))
        means[system] = {"stes": stes(own["spa"], own["slor"], own["css"]), **own}
    leader = max(means, key=lambda system: means[system]["stes"][0])
    systems = {
        system: {name: _estimate(draws) for name, draws in own.items()}
        | {"behind_leader": _estimate(means[leader]["stes"] - own["stes"])}
        for system, own in means.items()
    }
    return {"cases": len(indices), "leader": leader, "systems": systems}


def _weights(cases: Sequence[Case], seed: int) -> numpy.ndarray:
    """Each case's weight in the mean itself (row 0), and in each bootstrap draw, which is the same for every system.

    A line's cases at several rates are not independent, so they are drawn together.
    """
    lines: dict[tuple[str, str], int] = {}
    line_of_case = [lines.setdefault((case.text, case.entity), len(lines)) for case in cases]
    generator = numpy.random.default_rng(seed)
    weights = numpy.ones((1 + BOOTSTRAP_DRAWS, len(cases)))
    for draw in weights[1:]:
        draw[:] = numpy.bincount(generator.integers(len(lines), size=len(lines)), minlength=len(lines))[line_of_case]
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _estimate(draws: numpy.ndarray) -> dict[str, float]:
    low, high = numpy.percentile(draws[1:], INTERVAL)
    return {"mean": round(float(draws[0]), 6), "low": round(float(low), 6), "high": round(float(high), 6)}
