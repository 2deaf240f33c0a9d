"""Step one: choose the original entity by word vectors and grammar, with no pass over the text."""

from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....english.grammar.text import Text
from .slot_ranking import ranked_choices, swapped


class ClosestSlot:
    needs = ("encoder", "language_model")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        groups = ranked_choices(requests, models)
        return [[swapped(request, next(iter(group), None))] for request, group in zip(requests, groups, strict=True)]
