"""Step three: fill the gaps, once for each variant."""

from collections.abc import Sequence

import numpy

from ....core.candidates import Candidate, Models, Request
from ....english.grammar.text import Text
from ....models.protocol import InfillerModel
from ....models.space import WordSpace, space_of
from ..draft import Draft
from ..gaps import original_words
from ..variants import fill_variants
from .checking import keep_best_fills
from .steering import Steering

# Related words whose probability the model is asked for, besides its own guesses.
N_ASSOCIATES = 120


class SteeredFills:
    needs = ("encoder", "model")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return fill_variants(requests, lambda drafts: _fill(drafts, space_of(models["encoder"]), models["model"]))


def _fill(drafts: Sequence[Draft], space: WordSpace, model: InfillerModel) -> None:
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
    passes = [(steering, gaps) for steering in steerings for gaps in steering.draft.clusters()]
    for (steering, gaps), answers in zip(passes, model.guess([s.draft.cloze(gaps) for s, gaps in passes]), strict=True):
        for gap, guesses in zip(gaps, answers, strict=True):
            steering.weigh_old_words(gap, guesses)
            if best := next(steering.ranked(gap, guesses), None):
                steering.take(gap, best)
    for draft in drafts:
        keep_best_fills(draft)
