"""The score of an engine that works by rules, and knows itself how sure those were."""

from collections.abc import Sequence

from ..core.candidates import Candidate, Models, Request


class CertaintyJudge:
    needs = ()

    def score(
        self, requests: Sequence[Request], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        return [[candidate.certainty for candidate in group] for group in candidates]
