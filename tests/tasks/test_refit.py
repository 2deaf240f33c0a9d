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


@pytest.mark.parametrize("stage", ["slots", "words"])
def test_the_labelled_cases_have_the_features_that_fast_weighs(stage):
    from examples import Examples, read
    from refit import problems

    ((model, (_, names)),) = problems(stage, list(getattr(Examples(read("cases.jsonl")[:4]), stage)())).items()
    assert set(names) == set(COEFFICIENTS[model])
