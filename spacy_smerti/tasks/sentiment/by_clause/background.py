"""Whether a clause is background, such as plot or what was ordered, and no opinion.

A sentiment classifier has only two answers, and gives one to any text. Its middle layer still tells the two kinds of
clause apart, so a ridge regression on that is fitted at first use, for whichever classifier the pipeline has.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy

from ....models.classifier import ClassifierWeights
from .clause_features import example_remarks

RIDGE = 1.0

_FITTED: WeakKeyDictionary[ClassifierWeights, tuple[numpy.ndarray, numpy.ndarray]] = WeakKeyDictionary()


def background_scores(classifier: ClassifierWeights, readings: Sequence[str]) -> list[float]:
    """Near 1 for background, and near -1 for an opinion."""
    if classifier not in _FITTED:
        background, opinions = example_remarks()
        vectors = classifier.middle_vectors([*background, *opinions])
        centre, answers = vectors.mean(0), [1.0] * len(background) + [-1.0] * len(opinions)
        known = _directions(vectors - centre)
        _FITTED[classifier] = (
            centre,
            known.T @ numpy.linalg.solve(known @ known.T + RIDGE * numpy.eye(len(known)), answers),
        )
    centre, weights = _FITTED[classifier]
    return (_directions(classifier.middle_vectors(readings) - centre) @ weights).tolist()


def _directions(vectors: numpy.ndarray) -> numpy.ndarray:
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
