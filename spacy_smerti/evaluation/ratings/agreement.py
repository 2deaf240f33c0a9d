"""How far raters agree, by Krippendorff's alpha: 1 is full agreement and 0 is chance."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import variance
from typing import Any


def nominal(ratings: Sequence[Hashable]) -> float:
    """The share of pairs of ratings that differ."""
    alike = sum(count * (count - 1) for count in Counter(ratings).values())
    return 1 - alike / (len(ratings) * (len(ratings) - 1))


def krippendorff_alpha(
    items: Iterable[Sequence[Any]], disagreement: Callable[[Sequence[Any]], float] = variance
) -> float | None:
    """For numbers on a scale, or with `nominal` for categories. `None` with one rater, or if all ratings are equal."""
    paired = [ratings for ratings in items if len(ratings) > 1]
    everything = [rating for ratings in paired for rating in ratings]
    if len(set(everything)) < 2:
        return None
    within = sum(len(ratings) * disagreement(ratings) for ratings in paired) / len(everything)
    return 1 - within / disagreement(everything)
