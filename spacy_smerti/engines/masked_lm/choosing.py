"""Step one: choose the original entity by word vectors and grammar, with no pass over the text."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Models, Request
from ...lang.types import Source
from ..common.choices import ranked_choices, swapped


class ClosestSlot:
    needs = ("encoder", "language_model")

    def propose(self, requests: Sequence[Request[Source]], models: Models) -> list[list[Candidate]]:
        groups = ranked_choices(requests, models)
        return [[swapped(request, next(iter(group), None))] for request, group in zip(requests, groups, strict=True)]
