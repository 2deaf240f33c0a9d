import numpy
import pytest

from spacy_smerti.evaluation.summary import compare
from spacy_smerti.evaluation.tasks.exchange import ExchangeCase, ExchangeEvaluation


def line(spa=1.0, css=0.25):
    return {"spa": spa, "slor": 0.5, "css": css}


def test_systems_are_compared_only_on_cases_that_they_share():
    cases = [ExchangeCase(f"text {i}", "x", 0.2, "news", "noun" if i < 2 else "verb") for i in range(4)]
    scores = {
        "all": {0: line(css=0.1), 1: line(css=0.1), 2: line(css=0.9), 3: line(css=0.9)},
        "nouns": {0: line(css=0.2), 1: line(css=0.2)},
        "some": {1: line(), 2: line(), 3: line()},
        "none": {},
    }
    comparisons = compare(cases, scores, 0, ExchangeEvaluation)
    tables = [comparison["overall"] for comparison in comparisons]
    assert [(table["cases"], list(table["systems"])) for table in tables] == [
        (4, ["all"]),
        (3, ["all", "some"]),
        (2, ["all", "nouns"]),
        (1, ["all", "nouns", "some"]),
    ]
    assert (tables[2]["leader"], tables[2]["systems"]["all"]["css"]["mean"]) == ("nouns", 0.1)
    by_pos = [(t["value"], t["cases"], t["systems"]["all"]["css"]["mean"]) for t in comparisons[0]["by"]["pos"]]
    assert by_pos == [("noun", 2, 0.1), ("verb", 2, 0.9)]
    # STES is the harmonic mean of the means, not the mean of each line's.
    assert tables[0]["systems"]["all"]["stes"]["mean"] == pytest.approx(3 / (1 + 2 + 2))


def test_intervals_match_the_standard_error_and_ignore_copies_of_a_line():
    cases = [ExchangeCase(f"text {i}", "x", rate) for i in range(400) for rate in (0.2, 0.4, 0.6, 0.8)]
    scores = {"a": {index: line(spa=index // 4 % 2) for index in range(len(cases))}}
    (comparison,) = compare(cases, scores, 0, ExchangeEvaluation)
    estimate = comparison["overall"]["systems"]["a"]["spa"]
    assert estimate["mean"] == 0.5 and list(comparison["by"]) == ["mask_rate"]
    assert estimate["high"] - estimate["low"] == pytest.approx(2 * 1.96 * 0.5 / 400**0.5, rel=0.1)
    assert compare(cases, scores, 0, ExchangeEvaluation) == [comparison]


def test_the_gap_to_the_leader_is_paired():
    noise = numpy.random.default_rng(0).uniform(0.1, 0.9, 50)
    cases = [ExchangeCase(f"text {i}", "x", 0.2) for i in range(50)]
    scores = {name: {i: line(css=css + lift) for i, css in enumerate(noise)} for name, lift in (("a", 0), ("b", 0.01))}
    systems = compare(cases, scores, 0, ExchangeEvaluation)[0]["overall"]["systems"]
    assert systems["a"]["stes"]["high"] > systems["b"]["stes"]["low"]
    assert systems["a"]["behind_leader"]["low"] > 0 == systems["b"]["behind_leader"]["high"]
