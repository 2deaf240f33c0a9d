"""Whether the context followed the entity, by a case's own lists of what must change. It needs no model."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from ...core.settings import TRUSTED
from ...english.words.measuring import is_repairable, stem

FAULTS = ("slot", "stale", "fill", "collateral")
THRESHOLDS = tuple(tenths / 10 for tenths in range(10))


class AdaptCase(NamedTuple):
    text: str
    entity: str
    mask_rate: float
    domain: str | None
    instead_of: str | None
    # "adapt", "restraint" or "no_fit"; `None` for a case that names only `old`.
    kind: str | None
    old: str
    # From the words that depend on the old entity to their good replacements.
    stale: Mapping[str, Sequence[str]]
    free: Sequence[str]


def count_words(text: str, *, content_only: bool = True) -> Counter[str]:
    """By stem, so that a change of inflection is no change."""
    words = re.findall(r"\w+", text.lower())
    return Counter(stem(word) for word in words if not (content_only and is_repairable(word)))


def find_faults(case: AdaptCase, output: str) -> Iterator[str]:
    before, after = count_words(case.text), count_words(output)
    entity, lost = count_words(case.entity), before - after
    # "dog food" is replaced by "cat food" though "food" stays.
    old = count_words(case.old) - entity
    if not entity <= after or (old and not old & lost):
        yield "slot"
    if case.kind is None:
        return
    for phrase, fills in case.stale.items():
        # A case may be about a preposition, which would otherwise not count.
        count = partial(count_words, content_only=bool(count_words(phrase)))
        if not count(phrase).keys() <= (count(case.text) - count(output)).keys():
            yield "stale"
        elif not any(count(fill) and count(fill) <= count(output) - count(case.text) - entity for fill in fills):
            yield "fill"
    if not lost <= count_words(" ".join([case.old, *case.stale, *case.free])):
        yield "collateral"


def score_line(case: AdaptCase, output: Mapping[str, Any]) -> dict[str, Any]:
    """Only the measures that the case counts toward."""
    score = output.get("smerti_score")
    if score is None:
        # A system that gives no score vouches for all that it writes.
        score = float(output["status"] == "ok")
    if case.kind == "no_fit":
        return {"score": score, "no_fit_flagged": score < TRUSTED}
    faults = set(find_faults(case, output["replaced"]))
    line = {"score": score, "right": not faults, "confident": score >= TRUSTED}
    if line["confident"]:
        line["right_if_confident"] = not faults
    if case.kind is None:
        return line | {"old_replaced": not faults}
    return line | {case.kind: not faults} | {fault: fault in faults for fault in FAULTS}


def trade_off(lines: Sequence[Mapping[str, Any]]) -> list[dict[str, float | None]]:
    """At each threshold: the share of the sensible cases that is kept, and the share of those that is right."""
    sensible = [line for line in lines if "right" in line]
    points = []
    for threshold in THRESHOLDS if sensible else ():
        kept = [line["right"] for line in sensible if line["score"] >= threshold]
        points.append(
            {"threshold": threshold, "kept": len(kept) / len(sensible), "right": fmean(kept) if kept else None}
        )
    return points
