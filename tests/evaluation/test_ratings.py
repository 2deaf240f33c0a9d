"""The ratings here are made up, to test the arithmetic."""

import json
from pathlib import Path

import pytest
import srsly

from spacy_smerti.evaluation.ratings.agreement import krippendorff_alpha, nominal
from spacy_smerti.evaluation.saving import write_table
from spacy_smerti.files import read_rows


@pytest.fixture
def export(smerti, judge_flags):
    srsly.write_jsonl("cases.jsonl", [{"text": f"=The pizza no. {i}", "entity": "soup"} for i in range(7)])
    srsly.write_jsonl("alpha.jsonl", [{"replaced": f"Good soup {i}"} for i in range(7)])
    beta = [{"status": "unsupported"}, {"replaced": "Good soup 1"}, *({"replaced": f"Bad {i}"} for i in range(5))]
    srsly.write_jsonl("beta.jsonl", beta)
    smerti(
        "evaluate", "--cases=cases.jsonl", "--output=out", "--system=alpha.jsonl", "--system=beta.jsonl", *judge_flags
    )

    def run(format="csv"):
        smerti("ratings", "export", "out", "--output=rate", "--raters=2", "--format", format)
        return sorted(Path("rate/sheets").glob(f"*.{format}"))

    return run


def rows_of(sheet):
    return [row.fields for row in read_rows(sheet, text_fields=["item"])]


def test_sheets_are_blind_and_shuffled(export, smerti):
    sheets = export()
    first, second = map(rows_of, sheets)
    # Six shared cases, in one of which both systems wrote the same.
    assert len(first) == 11 and first != second and sorted(map(str, first)) == sorted(map(str, second))
    assert list(first[0]) == ["item", "original", "entity", "rewrite", "content", "sentiment", "fluency"]
    assert all(row["original"].startswith("'=") for row in first)
    assert not any(name in path.read_text() for path in Path("rate/sheets").iterdir() for name in ("alpha", "beta"))
    assert "hold no rating" in smerti("ratings", "report", *sheets, "--key=rate/key.json", status=1).err
    assert "may hold ratings" in smerti("ratings", "export", "out", "--output=rate", status=1).err
    assert "no system 'x'" in smerti("ratings", "export", "out", "--output=new", "--system=x", status=1).err


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_means_and_agreement(export, smerti, format):
    sheets = export(format)
    for rater, sheet in enumerate(sheets):
        rows = rows_of(sheet)
        for row in rows:
            row["content"] = 5 if "Good" in row["rewrite"] else 2
            row["fluency"] = None if row["rewrite"] == "Bad 0" else 3 + rater
        write_table(sheet, rows)
    summary = json.loads(smerti("ratings", "report", *sheets, "--key=rate/key.json", "--json").out)["criteria"]
    assert summary["content"] == {"ratings": 22, "cases": 6, "means": {"alpha": 5, "beta": 2.5}, "alpha": 1}
    assert summary["sentiment"] == {"ratings": 0, "cases": 0, "means": {}, "alpha": None}
    assert (summary["fluency"]["cases"], summary["fluency"]["means"]["beta"]) == (5, 3.5)
    assert summary["fluency"]["alpha"] < 0
    table = smerti("ratings", "report", *sheets, "--key=rate/key.json").out
    assert table.splitlines()[2].split() == ["beta", "2.50", "-", "3.50"]


def test_bad_sheets(export, smerti):
    sheet, _ = export()
    rows = rows_of(sheet)
    for changed, message in [
        ([rows[0], rows[1] | {"fluency": "6"}], "line 3: fluency is '6'"),
        ([rows[0] | {"content": "good"}], "line 2: content is 'good'"),
        ([rows[0] | {"item": "t0"}], "the key has no item"),
        ([rows[0], rows[0]], "is there twice"),
    ]:
        write_table(sheet, changed)
        assert message in smerti("ratings", "report", sheet, "--key=rate/key.json", status=1).err
    assert "named twice" in smerti("ratings", "report", sheet, sheet, "--key=rate/key.json", status=1).err
    assert "missing or damaged" in smerti("ratings", "report", sheet, "--key=cases.jsonl", status=1).err


def test_alpha_from_its_definition():
    # Within items, the ordered pairs differ by 1, 1, 0 and 0 squared. Over all four ratings, the 12 sum to 22.
    assert krippendorff_alpha([[1, 2], [3, 3], [5]]) == pytest.approx(1 - (2 / 4) / (22 / 12))
    assert krippendorff_alpha([[1], [5]]) is None and krippendorff_alpha([[3, 3], [3, 3]]) is None
    # As categories, 2 of the 4 ordered pairs within items differ, and 10 of all 12.
    assert krippendorff_alpha([["a", "b"], ["c", "c"], ["e"]], nominal) == pytest.approx(1 - (2 / 4) / (10 / 12))
