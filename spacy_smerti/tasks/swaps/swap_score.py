"""The score of an exchange, given that some swaps leave nothing to adapt, and that rules leave doubt."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Judge, Models, Request
from ...english.grammar.text import Text
from ..certainty import certainty_of
from .identities import is_personal


class SwapJudge:
    def __init__(self, adapted: Judge) -> None:
        self.adapted, self.needs = adapted, adapted.needs

    def score(
        self, requests: Sequence[Request[Text]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        groups = list(zip(requests, candidates, strict=True))
        others = [(request, group) for request, group in groups if not _are_plain(request, group)]
        read = iter(self.adapted.score([r for r, _ in others], [g for _, g in others], models))
        # Rules that met no doubt still make some mistakes.
        plain = certainty_of("swap", {})
        scores = ([plain] * len(group) if _are_plain(request, group) else next(read) for request, group in groups)
        return [
            [round(score * candidate.certainty, 3) for score, candidate in zip(own, group, strict=True)]
            for own, group in zip(scores, candidates, strict=True)
        ]


def _are_plain(request: Request[Text], candidates: Sequence[Candidate]) -> bool:
    """The user named the words, and the rest of the text is meant to stay, however unlikely a model finds it."""
    return all(
        each.is_named and not each.gaps and (not request.settings.mask_rate or is_personal(request.text, each))
        for each in candidates
    )
