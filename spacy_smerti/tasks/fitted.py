"""Linear models of named features. `tuning/refit.py` fits their coefficients, and none is set by hand."""

import json
import math
from collections.abc import Mapping
from importlib.resources import files

Features = dict[str, float]

COEFFICIENTS: dict[str, Features] = json.loads(files(__package__).joinpath("coefficients.json").read_bytes())


def weigh(model: str, features: Mapping[str, float]) -> float:
    """The log odds. They are rounded, so that the last bits of a sum don't decide a tie."""
    return round(sum(weight * features.get(name, name == "bias") for name, weight in COEFFICIENTS[model].items()), 4)


def chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


def log_odds(probability: float) -> float:
    return 2 * math.atanh(min(max(2 * probability - 1, -0.9999), 0.9999))
