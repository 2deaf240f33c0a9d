"""The score of an engine that works by rules, and knows itself how sure those were."""

import math
from collections.abc import Mapping, Sequence

from ..core.candidates import Candidate, Models, Request
from .fitted import weigh


def certainty_of(model: str, risks: Mapping[str, float]) -> float:
    """The chance that none of a result's risks came true. `tuning/certainties.py` fits what each kind costs."""
    return math.exp(-weigh(model, risks))


class CertaintyJudge:
    needs = ()

    def score(
        self, requests: Sequence[Request], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        return [[round(candidate.certainty, 3) for candidate in group] for group in candidates]
