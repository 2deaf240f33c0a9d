"""The default rewriter of sentiment: each clause with the old opinion takes the best of its new wordings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.util import minibatch

from ....core.candidates import Candidate, Models, Request
from ....core.edits import Edit
from ....core.tokens import WORD
from ....english.grammar.sites import CONTRAST, without_contrast
from ....english.grammar.text import Text
from ...fitted import Features, chance, weigh
from ..rerating import rerated
from .clause_opinions import Opinion, Remark, opinions_of, remarks_of
from .flips import Flip, describe_flips, read_flips
from .wordings import by_markers, by_negation, by_verdict, by_writer

# From this chance of the old opinion a clause is flipped. A text's likeliest needs less, as the user expects one.
DUE, DUE_IF_LIKELIEST = 0.5, 0.25
# Each source of wordings is asked only where none so far has this chance of being kept.
SOURCES = ((by_markers, 1.0), (by_writer, 0.7), (by_negation, 0.6), (by_verdict, 0.5))
# With a lower chance than this, a wording is worse than the old words, unless it has a listed opposite of one.
HOPELESS = 0.1
# Against the log of that chance: each old word that is given up, each nat of markers for the target, and a "not", which
# is nearly always right but says less than an opposite.
LOST_WORD, MARKED, NEGATION = -0.2, 0.18, -0.6
# The judge reads this many wordings from a source: right choices against time.
N_FINALISTS = 2
# Clauses that are worked on together, so that what the model has read of them is still at hand.
AT_ONCE = 40


class Wording(NamedTuple):
    flip: Flip
    features: Features

    @property
    def chance(self) -> float:
        return chance(weigh("flip", self.features))

    @property
    def is_denial(self) -> bool:
        return bool(self.features.get("adds_negation"))

    @property
    def sureness(self) -> float:
        """A denial is seldom the best that can be had."""
        return self.chance * math.exp(NEGATION * self.is_denial)

    @property
    def worth(self) -> float:
        old, new = (Counter(WORD.findall(reading.lower())) for reading in (self.flip.remark.reading, self.flip.reading))
        style = MARKED * self.features["marked"] + NEGATION * self.is_denial
        return round(math.log(self.chance) + LOST_WORD * (old - new).total() + style, 3)


class ClauseEngine:
    needs = ("model", "writer", "judge")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        groups = [remarks_of(request, models) for request in requests]
        opinions = opinions_of(groups, models)
        due = [_due(own) for own in opinions]
        remarks = [group[index] for group, own in zip(groups, due, strict=True) for index in own]
        found = (wordings for batch in minibatch(remarks, AT_ONCE) for wordings in _wordings(batch, models))
        candidates = []
        for request, group, own, own_due in zip(requests, groups, opinions, due, strict=True):
            flips = _distinct({index: _ranked(next(found), own[index]) for index in own_due})
            candidates.append([_candidate(request, group, own, flips, models)])
        return candidates


def _due(opinions: Sequence[Opinion]) -> list[int]:
    likeliest = max((opinion.old for opinion in opinions), default=0.0)
    return [index for index, each in enumerate(opinions) if each.old >= max(DUE_IF_LIKELIEST, min(DUE, likeliest))]


def _wordings(remarks: Sequence[Remark], models: Models) -> list[list[Wording]]:
    found: list[list[Wording]] = [[] for _ in remarks]
    for source, good_enough in SOURCES:
        open_ = [index for index, own in enumerate(found) if all(each.sureness < good_enough for each in own)]
        groups = _finalists(source([remarks[index] for index in open_], models), models)
        finalists = [each for group in groups for each in group]
        read = iter(read_flips([each.flip for each in finalists], [each.features for each in finalists], models))
        for index, group in zip(open_, groups, strict=True):
            found[index] += [each._replace(features=next(read)) for each in group]
    return found


def _ranked(wordings: Sequence[Wording], opinion: Opinion) -> list[Flip]:
    if opinion.old >= DUE:
        hopeful = [each for each in wordings if each.chance >= HOPELESS or each.features.get("has_opposite")]
        # A denial has to be likelier to be right than the old words are.
        hopeful = [each for each in hopeful if not each.is_denial or opinion.old * each.chance > 1 - opinion.old]
    else:
        # It may be a plain fact, which has no opposite, and which a denial would only make false.
        hopeful = [each for each in wordings if each.chance >= DUE and not each.is_denial]
    return [each.flip for each in sorted(hopeful, key=lambda each: -each.worth)]


def _finalists(groups: Sequence[Sequence[Flip]], models: Models) -> list[list[Wording]]:
    described = iter(describe_flips([flip for group in groups for flip in group], models))
    wordings = [[Wording(flip, next(described)) for flip in group] for group in groups]
    return [sorted(own, key=lambda each: -weigh("flip_by_wording", each.features))[:N_FINALISTS] for own in wordings]


def _distinct(ranked: dict[int, Sequence[Flip]]) -> dict[int, Sequence[Edit]]:
    """The best wording of each clause. Two different clauses don't take the same one, if there is a choice."""
    taken: dict[str, str] = {}
    chosen = {}
    for index, flips in ranked.items():
        if flips:
            old = flips[0].remark.reading
            flip = next((flip for flip in flips if taken.get(flip.reading, old) == old), flips[0])
            taken[flip.reading], chosen[index] = old, flip.edits
    return chosen


def _candidate(
    request: Request[Text],
    remarks: Sequence[Remark],
    opinions: Sequence[Opinion],
    flips: dict[int, Sequence[Edit]],
    models: Models,
) -> Candidate:
    # Two clauses share an emoticon that touches both.
    edits = {*(edit for own in flips.values() for edit in own), *_lost_contrasts(remarks, opinions, flips)}
    if (candidate := rerated(request, models["model"], Candidate(sorted(edits)))).edits:
        return candidate
    has_target = any(opinion.target >= DUE for opinion in opinions) and all(opinion.old < DUE for opinion in opinions)
    return Candidate(status="already_target" if has_target else "not_turned")


def _lost_contrasts(
    remarks: Sequence[Remark], opinions: Sequence[Opinion], flips: dict[int, Sequence[Edit]]
) -> Iterator[Edit]:
    """A "but" between a flipped clause and one that had the target has nothing left to contrast."""
    for sides in pairwise(range(len(remarks))):
        text, joint = remarks[sides[1]].text, remarks[sides[1]].clause.conjunction
        unflipped = [index for index in sides if index not in flips]
        is_contrast = joint is not None and joint.lower_ == CONTRAST and text.is_free(joint)
        if joint is not None and is_contrast and len(unflipped) == 1 and opinions[unflipped[0]].target >= DUE:
            yield without_contrast(text, joint)
