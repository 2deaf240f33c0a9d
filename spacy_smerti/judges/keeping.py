"""The chance that a careful reader would keep an exchange: it took the right slot, reads well and is not stale."""

import math
from collections.abc import Sequence

from ..core.candidates import Candidate, Models, Request
from ..core.edits import Edit
from ..core.tokens import offsets
from ..lang.types import Source
from ..models.causal_lm import CausalLM
from ..models.space import WordSpace, space_of
from .fitted import Features, chance, weigh
from .passages import Passage, passages
from .slots import Choice, described_choices, sibling_features
from .staleness import FLOOR, find_suspects, read_suspects

# How far past an edit the judge looks for the harm that it did, in tokens.
FOLLOWING = 3
# The most nats that a fall counts for: past this a text is garbled however far it fell.
MAX_FALL = 25.0


class KeepingJudge:
    needs = ("encoder", "judge")

    def score(
        self, requests: Sequence[Request[Source]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        described = describe_candidates(requests, candidates, models)
        return [[round(chance(weigh("keep", features)), 3) for features in group] for group in described]


def describe_candidates(
    requests: Sequence[Request[Source]], candidates: Sequence[Sequence[Candidate]], models: Models
) -> list[list[Features]]:
    space, judge = space_of(models["encoder"]), models["judge"]
    parts = [[passages(request, each) for each in group] for request, group in zip(requests, candidates, strict=True)]
    read = iter(_describe_passages([passage for group in parts for own in group for passage in own], space, judge))
    return [
        [
            _worst([next(read) for _ in own]) | _describe_slot(each, choices)
            for each, own in zip(group, owned, strict=True)
        ]
        for group, owned, choices in zip(candidates, parts, described_choices(requests, space), strict=True)
    ]


def _worst(described: Sequence[Features]) -> Features:
    """A text is as good as its worst passage."""
    return min(described, key=lambda features: weigh("keep", features), default={})


def _describe_slot(candidate: Candidate, choices: Sequence[Choice]) -> Features:
    odds = [weigh("slot", choice.features) for choice in choices]
    taken = [(own, c) for own, c in zip(odds, choices, strict=True) if offsets(c.slot.span) == candidate.original]
    if not taken:
        return {}
    own, choice = max(taken, key=lambda pair: pair[0])
    # The other mentions of the same word were replaced too.
    others = [other for other, c in zip(odds, choices, strict=True) if offsets(c.slot.span) not in candidate.mentions]
    share = 1 / (1 + sum(math.exp(other - own) for other in others))
    return {"slot_odds": own, "slot_share": share, "similarity": choice.features["similarity"]}


def _describe_passages(parts: Sequence[Passage], space: WordSpace, judge: CausalLM) -> list[Features]:
    suspects = find_suspects(parts, space)
    read_suspects([suspect for group in suspects for suspect in group], judge)
    stale = [sorted((chance(suspect.odds) for suspect in group), reverse=True) for group in suspects]
    sorts = map(sibling_features, parts, judge.score([passage.sibling() for passage in parts]))
    return [
        {"stalest": max(own, default=0.0), "other_stale": min(1.0, sum(own[1:])), **sort, **falls, **fills}
        for own, sort, falls, fills in zip(
            stale, sorts, _describe_falls(parts, judge), _describe_fills(parts, judge), strict=True
        )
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
    described = []
    for passage, own in zip(parts, places, strict=True):
        falls = {name: max((next(found) - next(found) for _ in group), default=0.0) for name, group in own.items()}
        falls = {name: max(-MAX_FALL / 4, min(MAX_FALL, fall)) for name, fall in falls.items()}
        described.append(falls | {"fall_per_token": min(1.5, max(0.0, falls["fall"]) / len(passage.span))})
    return described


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
