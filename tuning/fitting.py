"""Fitting a linear model to groups of options, with a ridge penalty on the standardised coefficients."""

import numpy
from scipy.optimize import minimize
from scipy.special import logsumexp

FOLDS = 5


def fit_choice(groups: list[list], names: list[str], ridge: float = 1.0) -> dict[str, float]:
    """A conditional logit: of each group's options one is taken, and any right one will do."""
    groups = [group for group in groups if len({is_right for _, is_right in group}) > 1]
    values = numpy.zeros((len(groups), max(map(len, groups)), len(names)))
    present, right = numpy.zeros((2, *values.shape[:2]), dtype=bool)
    for row, group in enumerate(groups):
        for column, (features, is_right) in enumerate(group):
            values[row, column] = [features.get(name, 0.0) for name in names]
            present[row, column], right[row, column] = True, is_right
    scale = numpy.array([_spread(column[column != 0]) for column in values[present].T])
    values /= scale

    def loss(weights):
        odds, total, gradient = values @ weights, ridge * weights @ weights / 2, ridge * weights
        for sign, options in ((1, present), (-1, right)):
            own = numpy.where(options, odds, -numpy.inf)
            sums = logsumexp(own, axis=1)
            total += sign * sums.sum()
            gradient = gradient + sign * numpy.einsum("go,gof->f", numpy.exp(own - sums[:, None]), values)
        return total, gradient

    weights = minimize(loss, numpy.zeros(len(names)), jac=True, method="L-BFGS-B").x / scale
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def fit_risks(values: numpy.ndarray, right: numpy.ndarray) -> numpy.ndarray:
    """Costs such that a row is right with the chance exp(-values @ costs). A weak prior keeps each above 0."""

    def loss(logs):
        costs = values @ numpy.exp(logs)
        return costs[right].sum() - numpy.log(-numpy.expm1(-costs[~right])).sum() + (numpy.exp(logs) - logs).sum() / 4

    return numpy.exp(minimize(loss, numpy.full(values.shape[1], -3.0), method="L-BFGS-B").x)


def as_yes_or_no(groups: list[list]) -> list[list]:
    """A logistic regression is a choice between each option and nothing."""
    return [[({**features, "bias": 1.0}, label), ({}, not label)] for group in groups for features, label in group]


def held_out_accuracy(groups: list[list], names: list[str], ridge: float = 1.0) -> float:
    hits = []
    for fold in range(FOLDS):
        start, stop = (len(groups) * edge // FOLDS for edge in (fold, fold + 1))
        weights = fit_choice(groups[:start] + groups[stop:], names, ridge)
        for group in filter(None, groups[start:stop]):
            hits.append(max(group, key=lambda option: sum(w * option[0].get(n, 0) for n, w in weights.items()))[1])
    return float(numpy.mean(hits))


def _spread(values: numpy.ndarray) -> float:
    # A feature that is only ever 0 or 1 keeps its scale, so that a rare one is not let off the penalty.
    return float(values.std()) if len(set(values.round(3).tolist())) > 3 else 1.0
