"""The chance that a careful reader would keep a flip, from what the models make of each of its sentences."""

import math
from collections import Counter
from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....core.edits import Ranges
from ....english.grammar.ratings import find_ratings
from ....english.grammar.text import Text
from ...fitted import Features, chance, weigh
from ...guards import Guard
from ..rerating import contrary_ratings
from .reviews import reviews_of
from .wordings import Readers, Wording


class FlipJudge:
    def __init__(self, readers: Readers) -> None:
        self.readers, self.needs = readers, ("model", *dict.fromkeys(readers))

    def score(
        self, requests: Sequence[Request[Text]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        results = [(request, each) for request, group in zip(requests, candidates, strict=True) for each in group]
        described = zip(results, describe_results(results, self.readers, models), strict=True)
        scores = (chance(weigh("flip", features)) * _keeps_rules(*result, models) for result, features in described)
        return [[round(next(scores), 3) for _ in group] for group in candidates]


def _keeps_rules(request: Request[Text], candidate: Candidate, models: Models) -> bool:
    """Another engine may have changed a name, a date or a price, or left a rating that goes against the target."""
    facts, ratings = Guard(request.text, frees_counts=True).text.fixed, find_ratings(request.text.string)
    rated = Ranges(rating[:2] for rating in ratings)
    changes_fact = any(facts.overlaps(*edit[:2]) and not rated.overlaps(*edit[:2]) for edit in candidate.edits)
    return not changes_fact and not contrary_ratings(request, models["model"], candidate.edits)


def describe_results(
    results: Sequence[tuple[Request[Text], Candidate]], readers: Readers, models: Models
) -> list[Features]:
    groups = [wordings_of(*result, models) for result in results]
    read = iter(readers.describe([wording for group in groups for wording in group], models))
    described = []
    for (request, _), group in zip(results, groups, strict=True):
        total = Counter[str]()
        for _ in group:
            total.update(next(read))
        # Logarithms, so that one far-fetched sentence doesn't outweigh the rest.
        features = {name: math.log1p(max(0, value)) for name, value in total.items()}
        described.append(features | {"has_aspect": float(bool(request.settings.aspect_words))})
    return described


def wordings_of(request: Request[Text], candidate: Candidate, models: Models) -> list[Wording]:
    wordings = []
    for review in reviews_of(request, models):
        edited = [sentence._replace(edits=sentence.among(candidate.edits)) for sentence in review.sentences]
        wordings += [Wording(review, edited[:index], sentence) for index, sentence in enumerate(edited)]
    return wordings
