"""Step three: fill the gaps, once for each variant, and keep the fills with which the passage still reads well."""

from collections.abc import Sequence

import numpy

from ....core.candidates import Candidate, Models, Request
from ....english.grammar.text import Text
from ....english.words.lexicon import polarity
from ....models.protocol import InfillerModel
from ....models.space import WordSpace, space_of
from ..draft import Draft
from ..gaps import original_words
from ..variants import fill_variants
from .steering import Steering

# Related words whose probability the model is asked for, besides its own guesses.
N_ASSOCIATES = 120
# The fluency, in nats for each word of a passage, that its fills may cost together: adaptation against word salad.
MAX_LOSS_PER_WORD = 0.05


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
        _keep_best_fills(draft)


def _keep_best_fills(draft: Draft) -> None:
    """Rank each passage with all its fills, then with one fewer at a time, and keep the best version that passes."""
    for gaps in draft.clusters():
        filled = sorted((gap for gap in gaps if gap.fill), key=lambda gap: gap.worth, reverse=True)
        fills = [gap.fill for gap in filled]
        versions = []
        for count in range(len(filled) + 1):
            for index, (gap, fill) in enumerate(zip(filled, fills, strict=True)):
                gap.fill = fill if index < count else None
            versions.append(draft.passage(gaps))
        feeling, allowance = polarity(versions[0]) if filled else 0, MAX_LOSS_PER_WORD * len(versions[0].split())
        for count in range(len(filled), 0, -1):
            loss = -sum(fill.fluency for fill in fills[:count] if fill)
            if loss <= allowance and polarity(versions[count]) == feeling:
                break
            filled[count - 1].fill = None
