"""`smerti evaluate` on cases that say which words must change."""

import csv
import json
import re
from pathlib import Path

import pytest
import srsly

from spacy_smerti.evaluation.metrics.adapt import AdaptCase, find_faults
from spacy_smerti.jobs.driver import Driver

HORSE = {"text": "My horse neighs in the <b>barn</b>.", "entity": "cow", "old": "horse"}
ADAPT = HORSE | {"kind": "adapt", "stale": {"neighs": ["moos", "lows"]}, "free": []}
CASES = [
    {"kind": "no_fit", "text": "Taxes rose again.", "entity": "spoon"},
    ADAPT,
    ADAPT | {"text": "A horse neighs."},
    {"kind": "restraint", "text": "The van is red.", "entity": "bus", "old": "van", "stale": {}, "free": []},
    {"kind": "no_fit", "text": "It may rain.", "entity": "carpet"},
]
OUTPUTS = [
    {"replaced": "Spoons rose again.", "smerti_score": 0.1},
    {"replaced": "My cow neighs in the <b>barn</b>.", "smerti_score": 0.3},
    {"replaced": "A cow moos.", "smerti_score": 0.9},
    {"replaced": "The bus is late.", "smerti_score": 0.5},
    {"replaced": "It may carpet.", "smerti_score": 0.7},
]


@pytest.fixture
def evaluate(smerti):
    srsly.write_jsonl("cases.jsonl", CASES)
    srsly.write_jsonl("theirs.jsonl", OUTPUTS)

    def run(*options, status=0):
        return smerti(
            "evaluate", "--cases=cases.jsonl", "--output=out", "--system=theirs.jsonl", *options, status=status
        )

    return run


def means(system="theirs"):
    table = srsly.read_json("out/results.json")["comparisons"][0]["overall"]
    return {name: estimate["mean"] for name, estimate in table["systems"][system].items()}


@pytest.mark.parametrize(
    ("output", "faults"),
    [
        ("Her cows mooed at a farm in May.", []),
        ("My cow moos on the field in May.", []),
        ("My cow neighed on the farm in May.", ["stale"]),
        ("My cow sings on the farm in May.", ["fill"]),
        ("My cow moos on the farm in June.", ["collateral"]),
        ("My horse moos on the cow in May.", ["slot"]),
        ("My goat moos on the farm in May.", ["slot"]),
    ],
)
def test_each_fault_is_told_apart(output, faults):
    text = "My horse neighs on the farm in May."
    case = AdaptCase(text, "cow", 0.4, None, None, "adapt", "horse", {"neighs": ["moos"]}, ["farm"])
    assert list(find_faults(case, output)) == faults


def test_a_preposition_can_be_stale():
    case = AdaptCase("A train to Oslo.", "room", 0.4, None, None, "adapt", "train", {"to": ["in"]}, [])
    found = [list(find_faults(case, f"A room {word} Oslo.")) for word in ("in", "to", "of")]
    assert found == [[], ["stale"], ["fill"]]


def test_figures_trade_off_and_faulty_outputs(evaluate):
    written = evaluate()
    faults = {"slot": 0, "stale": 1 / 3, "fill": 0, "collateral": 1 / 3}
    scores = {"confident": 2 / 3, "right_if_confident": 0.5, "no_fit_flagged": 0.5}
    assert means() == pytest.approx({"adapt": 0.5, "restraint": 0, "behind_leader": 0, **faults, **scores}, abs=1e-5)
    results = json.loads(Path("out/results.json").read_bytes())
    points = {point["threshold"]: (point["kept"], point["right"]) for point in results["trade_off"]["theirs"]}
    assert [points[at] for at in (0.3, 0.4, 0.5, 0.6)] == [(1, 1 / 3), (2 / 3, 0.5), (2 / 3, 0.5), (1 / 3, 1)]
    assert [each["faults"] for each in results["faulty"]["theirs"]["listed"]] == [
        ["stale"],
        ["collateral"],
        ["not flagged"],
    ]
    assert results["judges"] == {} and re.search(r"theirs: right( +0.33){4}( +0.50){2}", written.out)
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "<polyline" in page and "neighs → moos, lows" in page and "<b>barn" not in page


def test_a_system_with_no_score_vouches_for_what_it_writes(evaluate):
    unscored = [row | {"smerti_score": None} for row in OUTPUTS]
    srsly.write_jsonl("theirs.jsonl", [{"replaced": CASES[0]["text"], "status": "no_candidate"}, *unscored[1:]])
    evaluate()
    assert (means()["confident"], means()["no_fit_flagged"]) == (1, 0.5)


def test_a_pipelines_scores_are_its_results(evaluate, tiny_pipeline, monkeypatch):
    outcome = Driver._outcome
    monkeypatch.setattr(Driver, "_outcome", lambda *arguments: outcome(*arguments)._replace(score=0.25))
    evaluate(f"--system=ours={tiny_pipeline}:fast")
    assert (means("ours")["confident"], means("ours")["no_fit_flagged"]) == (0, 1)
    assert "right_if_confident" not in means("ours")


def test_cases_that_name_only_the_old_word(evaluate, judge_flags):
    srsly.write_jsonl("cases.jsonl", [HORSE | {"domain": "farm"}, HORSE])
    srsly.write_jsonl("theirs.jsonl", [{"replaced": "Cows sing."}, {"replaced": "My horse neighs in the cow."}])
    evaluate()
    assert means() == {"old_replaced": 0.5, "confident": 1, "right_if_confident": 0.5, "behind_leader": 0}
    # A judge's flag asks for the paper's metrics.
    evaluate(*judge_flags)
    assert "stes" in means()


def test_a_table_holds_its_lists_as_json(evaluate):
    evaluate()
    expected = means()
    with open("cases.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(ADAPT))
        writer.writeheader()
        writer.writerows({k: v if isinstance(v, str) else json.dumps(v) for k, v in case.items()} for case in CASES)
    evaluate("--cases=cases.csv")
    assert means() == expected


def test_cases_that_all_have_no_fit(evaluate):
    srsly.write_jsonl("cases.jsonl", CASES[:1])
    srsly.write_jsonl("theirs.jsonl", OUTPUTS[:1])
    evaluate()
    assert means() == {"no_fit_flagged": 1, "behind_leader": 0}


@pytest.mark.parametrize(
    ("file", "row", "message"),
    [
        ("cases", ADAPT | {"kind": "other"}, "Choose one of: adapt"),
        ("cases", ADAPT | {"old": None}, 'has no "old"'),
        ("cases", ADAPT | {"old": "pony"}, "'pony' is not in the text"),
        ("cases", ADAPT | {"stale": ["neighs"]}, "its good replacements"),
        ("cases", ADAPT | {"free": [3]}, "other than text"),
        ("theirs", {"replaced": "A cow.", "smerti_score": 80}, "smerti_score is 80"),
    ],
)
def test_bad_input(evaluate, file, row, message):
    srsly.write_jsonl(f"{file}.jsonl", [row] * len(CASES))
    error = evaluate(status=1).err
    assert "line 1" in error and message in error
