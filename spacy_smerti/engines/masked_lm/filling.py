"""Step three: fill the gaps, once for each variant."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy

from ...core.candidates import Candidate, Models, Request
from ...lang.en.phrases import likeliest_kind
from ...models.protocol import InfillerModel
from ...models.space import WordSpace, space_of
from ..common.draft import Draft, Gap
from ..common.gaps import original_words
from ..common.variants import fill_variants
from .checking import keep_best_fills
from .long_fills import drop_misfits, is_closely_tied, try_articles, try_modifiers, try_rare_words
from .rivals import weigh_rivals
from .steering import Steering

# Passes over a passage. Each masks a share of its gaps and shows the rest, so more passes give each more context.
ROUNDS = 2
# The fills that are kept for each gap, to be compared in the whole passage.
N_FILLS = 4
# Related words whose probability the model is asked for, besides its own guesses.
N_ASSOCIATES = 120


class Filler(NamedTuple):
    is_thorough: bool = False
    needs: tuple[str, ...] = ("encoder", "model")

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        space, model = space_of(models["encoder"]), models["model"]
        return fill_variants(requests, lambda drafts: _fill_steered(drafts, space, model, self.is_thorough))


def _fill_steered(drafts: Sequence[Draft], space: WordSpace, model: InfillerModel, is_thorough: bool) -> None:
    space.prepare(
        [words.lower() for draft in drafts for gap in draft.leaders for words in (gap.old, gap.head.text)]
        + [draft.request.goal.lower() for draft in drafts]
        + [original_words(draft.request) for draft in drafts]
    )
    steerings = [Steering(draft, space) for draft in drafts]
    tasks = [(steering, gap) for steering in steerings for gap in steering.draft.leaders]
    directions = numpy.array([steering.direction(gap) for steering, gap in tasks], dtype="float32")
    for (_, gap), nearest in zip(tasks, space.nearest(directions, N_ASSOCIATES), strict=True):
        gap.associates = nearest
    unscored: dict[Gap, list[str]] = {}
    rounds = ROUNDS if is_thorough else 1
    for turn in range(rounds):
        passes = [(steering, *gaps) for steering in steerings for gaps in _masked_in(turn, rounds, steering.draft)]
        answers = model.guess([steering.draft.cloze(masked) for steering, masked, _ in passes])
        for (steering, masked, due), guesses_by_gap in zip(passes, answers, strict=True):
            for gap, guesses in zip(masked, guesses_by_gap, strict=True):
                if gap not in due:
                    continue
                steering.weigh_old_words(gap, guesses)
                unscored[gap] = [word for word in gap.associates if word not in guesses and word.title() not in guesses]
                if best := list(islice(steering.ranked(gap, guesses), N_FILLS)):
                    steering.take(gap, best[0])
                    gap.rivals = best[1:]
    thorough = tasks if is_thorough else []
    tied = [task for task in thorough if is_closely_tied(*task)]
    try_articles(tied, model)
    try_rare_words(tied, unscored, model)
    weigh_rivals(steerings if is_thorough else [], space)
    try_modifiers(thorough, model)
    drop_misfits(tasks)
    for draft in drafts:
        keep_best_fills(draft)


def _masked_in(turn: int, rounds: int, draft: Draft) -> list[tuple[list[Gap], list[Gap]]]:
    """For each passage, the gaps to hide and those of them to fill."""
    runs = [gaps for gaps in draft.clusters() if turn < min(rounds, len(gaps))]
    if likeliest_kind(draft.request.goal) != "adjective":
        return [(gaps[turn::rounds], gaps[turn::rounds]) for gaps in runs]
    # An adjective's pull is weak, and an old word in sight would draw the fills back to the old topic.
    return [([gap for place, gap in enumerate(gaps) if place % rounds >= turn], gaps[turn::rounds]) for gaps in runs]
