"""What a job writes, as the next job and `smerti keep` read it, and what `keep` must leave alone."""

import csv
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

TEXTS = [
    *("-5 stars for the pizza", "=) nice pizza", "'=) nice pizza", "''=pizza", "'=) nice soup", "=) nice soup"),
    *("@anna the pizza(s) were hot", "@dominos pizza | cold again!", "'tis a pizza"),
]


def write_csv(*rows):
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)


def read_csv(name):
    with open(name, newline="") as file:
        return list(csv.DictReader(file))


def column(name, key):
    return [row[key] for row in json.loads(Path(name).read_text())]


def decide(*lines):
    Path("decisions.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return "--decisions", "decisions.jsonl"


def keep_all(count):
    return decide(*({"row": row + 1, "decision": "keep"} for row in range(count)))


def test_texts_come_back_as_they_were_through_chained_jobs_and_keep(job, smerti):
    write_csv(["text", "total"], *([text, "=A1"] for text in TEXTS))
    second = ("--text-field", "replaced", "--prefix", "new_")
    job("in.csv", "a.csv")
    job("a.csv", "b.csv", *second)
    job("a.csv", "b.json", *second)
    smerti("keep", "b.csv", *keep_all(len(TEXTS)), "--output", "kept.csv")
    smerti("keep", "kept.csv", *keep_all(len(TEXTS)), "--output", "kept.json")

    assert Path("kept.csv").read_bytes() == Path("b.csv").read_bytes()
    for row in read_csv("kept.csv"):
        assert row.pop("total") == "=A1"
        assert not any(cell.startswith(("=", "@")) for cell in row.values())
    for name in ("b.json", "kept.json"):
        assert column(name, "text") == TEXTS
        for key in ("replaced", "new_replaced"):
            assert column(name, key) == [text.replace("pizza", "sushi") for text in TEXTS]


def test_an_apostrophe_that_the_edits_count_is_the_texts_own(job, smerti):
    write_csv(["text"], ["'=) nice pizza"])
    job("in.csv", "out.csv", "--no-formula-guard")
    smerti("keep", "out.csv", *keep_all(1), "--output", "kept.json")
    assert (column("kept.json", "text"), column("kept.json", "replaced")) == (["'=) nice pizza"], ["'=) nice sushi"])


def test_a_line_of_text_answers_its_row_and_is_empty_where_there_is_no_result(job, smerti):
    Path("in.txt").write_text("The pizza was hot.\n\nThe meeting was moved.\nCold pizza\nWow!\n")
    job("in.txt", "out.txt")
    assert Path("out.txt").read_text() == "The sushi was hot.\n\n\nCold sushi\n\n"
    assert "Rows to review: 5." in smerti("review", "out.txt")


@pytest.mark.parametrize("lines", [[], [{"row": 1, "decision": "reject"}], [{"text": "pizza", "status": "ok"}]])
def test_decisions_that_keep_nothing_replace_no_file(job, smerti, lines):
    job([{"text": "pizza"}], "out.csv")
    Path("kept.csv").write_text("last week's rows")
    assert "decisions.jsonl" in smerti("keep", "out.csv", *decide(*lines), "--output", "kept.csv", status=1)
    assert Path("kept.csv").read_text() == "last week's rows"


def test_keep_stays_out_of_another_jobs_output(job, smerti):
    job([{"text": "pizza"}], "out.csv")
    keep = ("keep", "out.csv", *keep_all(1), "--output", "busy.csv")
    Path("busy.csv.partial").mkdir()
    with FileLock("busy.csv.partial/lock"):
        assert "Another job is writing" in smerti(*keep, status=1)
    Path("busy.csv.partial/state.json").write_text("{}")
    assert "holds an unfinished job" in smerti(*keep, status=1)
    assert not Path("busy.csv").exists()


def test_keep_leaves_a_parquet_file_its_types(job, smerti):
    pq.write_table(pa.table({"id": pa.array([7, 8, 9], pa.int8()), "text": ["pizza [0.5]"] * 3}), "in.parquet")
    job("in.parquet", "out.parquet")
    decisions = decide({"row": 1, "decision": "keep"}, {"row": 3, "decision": "keep", "text": "rice"})
    smerti("keep", "out.parquet", *decisions, "--output", "kept.parquet")
    kept = pq.read_table("kept.parquet")
    assert kept.schema == pq.read_schema("out.parquet")
    assert (kept["id"].to_pylist(), kept["replaced"].to_pylist()) == ([7, 9], ["sushi [0.5]", "rice"])
