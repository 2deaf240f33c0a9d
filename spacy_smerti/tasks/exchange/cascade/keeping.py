"""The chance that a careful reader would keep an exchange: it took the right slot, reads well and is not stale."""

from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....core.edits import Edit
from ....core.tokens import offsets
from ....english.grammar.text import Text
from ....models.causal_lm import CausalLM
from ....models.space import WordSpace, space_of
from ...fitted import Features, chance, weigh
from ...passages import Passage, passages
from ..fast.staleness import FLOOR, find_suspects, read_suspects
from .places import Swapped, chances_of_place, is_hopeless

# How far past an edit the judge looks for the harm that it did, in tokens.
FOLLOWING = 3
# The most nats that a fall counts for: past this a text is garbled however far it fell.
MAX_FALL = 25.0
# Taken off the log odds, since a bad row that is trusted costs a user more than a good one that is checked.
CAUTION = 1.0
# What stands for the chance of a result that is not read.
UNREAD = 0.2


class KeepingJudge:
    """The chance that the text has a place for the entity, times the chance that the result is then fit to keep."""

    needs = ("encoder", "judge")

    def score(
        self, requests: Sequence[Request[Text]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        swaps = [(request, each) for request, group in zip(requests, candidates, strict=True) for each in group]
        places = chances_of_place(swaps, models)
        read = [index for index, (_, each) in enumerate(swaps) if not is_hopeless(each, places[index])]
        odds = [weigh("keep", features) for features in describe_results([swaps[index] for index in read], models)]
        given_place = {index: chance(own - CAUTION) for index, own in zip(read, odds, strict=True)}
        scores = (round(place * given_place.get(index, UNREAD), 3) for index, place in enumerate(places))
        return [[next(scores) for _ in group] for group in candidates]


def describe_results(swaps: Sequence[Swapped], models: Models) -> list[Features]:
    """The features of each result's worst passage."""
    parts = [passages(request, candidate) for request, candidate in swaps]
    read = iter(
        _describe_passages([each for own in parts for each in own], space_of(models["encoder"]), models["judge"])
    )
    return [min([next(read) for _ in own], key=lambda features: weigh("keep", features), default={}) for own in parts]


def _describe_passages(parts: Sequence[Passage], space: WordSpace, judge: CausalLM) -> list[Features]:
    suspects = find_suspects(parts, space)
    read_suspects([suspect for group in suspects for suspect in group], judge)
    stale = [sorted((chance(suspect.odds) for suspect in group), reverse=True) for group in suspects]
    return [
        {"stalest": max(own, default=0.0), "other_stale": min(1.0, sum(own[1:])), **falls, **fills}
        for own, falls, fills in zip(stale, _describe_falls(parts, judge), _describe_fills(parts, judge), strict=True)
    ]


def _describe_falls(parts: Sequence[Passage], judge: CausalLM) -> list[Features]:
    """How much less likely than the original a passage is: as a whole, at the entity, and just after an edit."""
    places = [_places(passage) for passage in parts]
    queries = [
        version.alone(where)
        for passage, own in zip(parts, places, strict=True)
        for group in own.values()
        for where in group
        for version in (passage.original, passage)
    ]
    found = iter(judge.score(queries))
    falls = [
        {name: max((next(found) - next(found) for _ in group), default=0.0) for name, group in own.items()}
        for own in places
    ]
    return [{name: max(-MAX_FALL / 4, min(MAX_FALL, fall)) for name, fall in own.items()} for own in falls]


def _places(passage: Passage) -> dict[str, list[tuple[int, int]]]:
    def after(edit: Edit) -> tuple[int, int]:
        return edit.end, passage.through(edit[:2], FOLLOWING)[1]

    entities = [edit for edit in passage.edits if edit.kind == "entity"]
    return {
        "fall": [offsets(passage.span)] if passage.edits else [],
        "fall_at_entity": [offsets(mention) for mention in passage.mentions],
        "fall_after_entity": [after(edit) for edit in entities],
        "fall_after_fill": [after(edit) for edit in passage.edits if edit.kind == "fill"],
    }


def _describe_fills(parts: Sequence[Passage], judge: CausalLM) -> list[Features]:
    """The number of fills, and the judge's surprise at the least expected, in a rewrite and in an analogy."""
    fills = [[edit for edit in passage.edits if edit.kind == "fill" and edit.text] for passage in parts]
    queries = [
        query
        for passage, own in zip(parts, fills, strict=True)
        for edit in own
        for query in (passage.rewritten(edit[:2]), passage.fill_analogy(edit))
    ]
    found = iter([-max(FLOOR, log_probability) for log_probability in judge.score(queries)])
    described = []
    for own in fills:
        surprises = [(next(found), next(found)) for _ in own] or [(0.0, 0.0)]
        described.append(
            {
                "is_filled": float(bool(own)),
                "further_fills": float(min(3, max(0, len(own) - 1))),
                "fill_surprise": max(written for written, _ in surprises),
                "analogy_surprise": max(analogous for _, analogous in surprises),
            }
        )
    return described
