"""The ratings here are made up, to test the arithmetic."""

import json
from pathlib import Path

import pytest
import srsly

from spacy_smerti.evaluation.saving import write_table
from spacy_smerti.files import read_rows

TASKS = ("attribute", "content", "fluency")
LINES = 8


@pytest.fixture
def export(smerti, judge_names):
    cases = [{"text": f"=Bad soup {i}.", "label": "negative", "target": "positive"} for i in range(LINES)]
    srsly.write_jsonl("cases.jsonl", cases)
    srsly.write_jsonl("judge.jsonl", [*cases, *[{"text": "Good soup.", "label": "positive"}] * 2])
    srsly.write_jsonl("alpha.jsonl", [{"rewritten": f"Good soup {i}."} for i in range(LINES)])
    # Its first is alpha's, but for case and spacing.
    srsly.write_jsonl("beta.jsonl", [{"rewritten": f"tea {i} ." if i else "good soup 0 ."} for i in range(LINES)])
    flags = ["--system=alpha.jsonl", "--system=beta.jsonl", "--attribute-judge=judge.jsonl"]
    smerti("evaluate", "--cases=cases.jsonl", "--output=out", *flags, "--fluency-judge", judge_names["fluency"])

    def run(format="csv"):
        smerti("ratings", "export", "out", "--output=rate", "--raters=2", "--format", format)
        return {task: sorted(Path("rate/sheets").glob(f"*-{task}.{format}")) for task in TASKS}

    return run


def rows_of(sheet):
    return [row.fields for row in read_rows(sheet, text_fields=["item"])]


def fill(sheet, task, answer):
    write_table(sheet, [row | {task: answer(row)} for row in rows_of(sheet)])


def test_sheets_are_blind_and_shuffled(export, smerti):
    sheets = export()
    for task in TASKS:
        first, second = map(rows_of, sheets[task])
        assert first != second and sorted(map(str, first)) == sorted(map(str, second))
    for task in ("attribute", "fluency"):
        rows = rows_of(sheets[task][0])
        assert list(rows[0]) == ["item", "text", task] and len(rows) == 2 * LINES - 1
    rows = rows_of(sheets["content"][0])
    assert list(rows[0]) == ["item", "reference", "wanted", "A", "B", "content"]
    assert all(row["reference"].startswith("'=") for row in rows)
    assert {row["A"][:3] for row in rows if row["B"]} == {"goo", "tea"}
    assert not any(name in path.read_text() for path in Path("rate/sheets").iterdir() for name in ("alpha", "beta"))
    assert "negative, positive, neutral" in Path("rate/sheets/instructions.txt").read_text()
    assert "hold no rating" in smerti("ratings", "report", *sheets["content"], "--key=rate/key.json", status=1).err


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_shares_means_and_agreement(export, smerti, format):
    sheets = export(format)
    fill(sheets["content"][0], "content", lambda row: "a" if "good" in row["A"] else " B")
    fill(sheets["content"][1], "content", lambda row: "A, b" if row["B"] else "No preference")
    for rater in (0, 1):
        fill(sheets["attribute"][rater], "attribute", lambda row: "Positive" if "good" in row["text"] else "neutral")
    fill(
        sheets["fluency"][0], "fluency", lambda row: {"tea 1.": None}.get(row["text"], 2 + 3 * ("good" in row["text"]))
    )
    report = ["ratings", "report", *(sheet for own in sheets.values() for sheet in own), "--key=rate/key.json"]
    summary = json.loads(smerti(*report, "--json").out)
    content, attribute, fluency = (summary["criteria"][task] for task in ("content", "attribute", "fluency"))
    assert summary["raters"] == 2
    assert (content["means"], content["no_preference"]) == ({"alpha": 15 / 16, "beta": 8 / 16}, 1 / 16)
    # The raters differ on 8 of 15 candidates; 22 of their 30 verdicts are picks.
    assert content["alpha"] == pytest.approx(1 - (8 / 15) / (2 * 22 * 8 / (30 * 29)))
    assert attribute == {"ratings": 30, "cases": 8, "means": {"alpha": 1, "beta": 1 / 8}, "alpha": 1}
    assert fluency == {"ratings": 14, "cases": 7, "means": {"alpha": 5, "beta": pytest.approx(17 / 7)}, "alpha": None}
    table = [line.split() for line in smerti(*report).out.splitlines()]
    assert table[2:4] == [["beta", "0.50", "0.12", "2.43"], ["No", "preference", "0.06", "-", "-"]]


def test_an_answer_that_is_none_of_the_choices_is_named(export, smerti):
    sheets = export()
    for task, answer in [
        ("content", "C"),
        ("content", "both"),
        ("content", "A-B"),
        ("attribute", "good"),
        ("fluency", 0),
    ]:
        fill(sheets[task][0], task, lambda row, answer=answer: answer)
        error = smerti("ratings", "report", sheets[task][0], "--key=rate/key.json", status=1).err
        assert f"line 2: {task} is '{answer}'" in error
