"""The script that fits the coefficients."""

import random
from pathlib import Path

import pytest

from spacy_smerti.tasks.fitted import COEFFICIENTS, chance


@pytest.fixture(autouse=True)
def tuning_folder(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tuning")


def test_fitting_recovers_known_coefficients():
    from fitting import as_yes_or_no, fit_choice

    draws = random.Random(0)
    values = [draws.gauss(0, 1) for _ in range(3000)]
    groups = as_yes_or_no([[({"x": x}, draws.random() < chance(2 * x - 1))] for x in values])
    assert fit_choice(groups, ["x", "bias"]) == pytest.approx({"x": 2, "bias": -1}, abs=0.2)


def test_the_labelled_outputs_have_the_features_that_the_score_weighs(monkeypatch):
    import examples
    from refit import problems

    rows = examples.read("outputs.jsonl")[:2]
    monkeypatch.setattr(examples, "read", lambda name: rows)
    found = problems("outputs", list(examples.Examples([]).outputs()))
    assert {name: set(names) for name, (_, names) in found.items()} == {
        n: set(COEFFICIENTS[n]) for n in ("place", "keep")
    }
