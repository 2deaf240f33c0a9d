"""Every format written by a job, from every other."""

import csv
import gzip
import io
import json
from datetime import datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest

from spacy_smerti import SmertiError
from spacy_smerti.files import docbin_writer, read_docs, read_rows, workbook_writer

ROWS = [{"id": "007", "text": 'a "café",\r\nopen\tlate 😀'}, {"id": "b\rc", "text": " _x000D_ \x1b[0m "}]


def write_lines(*rows):
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def cells(path):
    return list(openpyxl.load_workbook(path).active.iter_rows())


@pytest.mark.parametrize("name", ["csv", "tsv", "json", "jsonl", "xlsx", "parquet", "csv.gz", "xlsx.gz", "parquet.gz"])
def test_what_is_written_reads_back_the_same(shout, name):
    write_lines(*ROWS)
    shout("--input", "in.jsonl", "--output", f"out.{name}")
    assert Path(f"out.{name}").read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")
    shout("--input", f"out.{name}", "--output", "back.json", "--prefix", "new_")
    back = json.loads(Path("back.json").read_bytes())
    assert [{key: row[key] for key in ROWS[0]} for row in back] == ROWS
    assert [row["loud"] for row in back] == [row["text"].upper() for row in ROWS]
    added = ["loud", "place", "status", "smerti_score"]
    assert list(back[0]) == ["id", "text", *added, *(f"new_{name}" for name in added)]


def test_text_output_is_one_result_a_line(shout, capsys):
    write_lines({"text": "one\ntwo"}, {"text": "three"})
    assert shout("--input", "in.jsonl", "--output-format", "text") == b"ONE TWO\nTHREE\n"
    assert "1 of the results had line breaks" in capsys.readouterr().err


def test_a_bad_row_is_an_empty_line_of_text_for_each_result_that_it_lacks(shout):
    table = b"id,email,text\n1,bob@example.com,The soup, sadly, was cold.\n2,ann@example.com,hot\n"
    assert shout("--input", "-", "--output-format", "text", stdin=table) == b"\nHOT\n"
    assert shout("--input", "-", "--output-format", "text", stdin=table, repeats=2) == b"\n\nHOT\nHOT\n"


def test_standard_output_takes_the_format_of_standard_input(shout):
    assert shout("--input", "-", stdin=b"one\ntwo\n") == b"ONE\nTWO\n"
    assert (
        shout("--input", "-", stdin=b"id;Text\n1;one\n")
        == b"id,Text,loud,place,status,smerti_score\n1,one,ONE,0/1,ok,\n"
    )
    workbook = shout("--input", "-", "--output-format", "xlsx", stdin=b"one\n")
    assert json.loads(shout("--input", "-", "--prefix", "_", stdin=workbook))["loud"] == "ONE"


def test_json_values_keep_their_spelling(shout):
    row = '{"price": 1.10, "id": 0.12345678901234567890123, "tags": {"a": [1e3]}, "text": "caf\\u00e9"'
    assert shout("--input", "-", stdin=f"{row}}}\n".encode()).decode().startswith(row + ', "loud": "CAFÉ"')


def test_a_table_gets_every_key_of_the_json_rows(shout):
    write_lines(*[{"text": "a"}] * 100, {"text": "b", "late": {"x": [True]}})
    rows = list(csv.DictReader(io.StringIO(shout("--input", "in.jsonl", "--output-format", "csv").decode())))
    assert (rows[0]["late"], rows[-1]["late"]) == ("", '{"x": [true]}')
    with pytest.raises(SmertiError, match="Line 101 has the column 'late'"):
        shout("--input", "-", "--output-format", "csv", stdin=Path("in.jsonl").read_bytes())


def test_unnamed_and_repeated_columns_are_written_as_they_were(shout):
    output = shout("--input", "-", stdin=b",text,note,note,\n0,hi,a,b,\n")
    assert output == b",text,note,note,loud,place,status,smerti_score\n0,hi,a,b,HI,0/1,ok,\n"


@pytest.mark.parametrize(("content", "format", "expected"), [(b"", "json", b"[\n]\n"), (b"id,text\n", "csv", None)])
def test_no_rows_give_a_valid_output(shout, content, format, expected):
    Path("in.csv").write_bytes(content)
    shout("--input", "in.csv", "--output", f"out.{format}.gz")
    assert gzip.decompress(Path(f"out.{format}.gz").read_bytes()) == (
        expected or b"id,text,loud,place,status,smerti_score\n"
    )


def test_text_stays_text_in_a_workbook(shout):
    write_lines({"text": "=1+1", "=name": "#N/A", "id": 12345678901234567890, "n": 7})
    shout("--input", "in.jsonl", "--output", "out.xlsx")
    header, row = cells("out.xlsx")
    assert {cell.data_type for cell in header} == {"s"}
    expected = [("=1+1", "s"), ("#N/A", "s"), ("12345678901234567890", "s"), (7, "n"), ("=1+1", "s")]
    assert [(cell.value, cell.data_type) for cell in row[:5]] == expected


def test_text_stays_text_in_a_csv_file(shout, capsys):
    table = b"text,total\n=1+1,=A1\n@sum(a1),-5\n@ann - hi,+1\n"
    rows = [line.split(",")[:3] for line in shout("--input", "-", stdin=table).decode().splitlines()[1:]]
    assert rows == [["'=1+1", "=A1", "'=1+1"], ["'@sum(a1)", "-5", "'@SUM(A1)"], ["@ann - hi", "+1", "@ANN - HI"]]
    assert "2 of the results got an apostrophe" in capsys.readouterr().err
    assert b"'" not in shout("--input", "-", "--no-formula-guard", stdin=table)
    assert b"'=A1" in shout("--input", "-", "--output-format", "csv", stdin=b'{"text": "a", "note": "=A1"}')


def test_a_workbook_keeps_the_types_of_its_other_columns(shout):
    values = ["hi", datetime(2024, 2, 1, 9, 30), time(9, 30), timedelta(hours=30), True, 0.1, None, "007"]
    workbook = openpyxl.Workbook()
    workbook.active.append(["text", *"abcdefg"])
    workbook.active.append(values)
    workbook.save("in.xlsx")
    shout("--input", "in.xlsx", "--output", "out.xlsx")
    assert [cell.value for cell in cells("out.xlsx")[1][:8]] == values
    assert json.loads(shout("--input", "in.xlsx"))["a"] == "2024-02-01T09:30:00"


def test_what_a_sheet_cannot_hold_is_refused_before_any_work(shout, monkeypatch):
    write_lines({"text": "a"}, {"text": "x" * 32_768})
    with pytest.raises(SmertiError, match=r"Line 2 .* 32,767 characters"):
        shout("--input", "in.jsonl", "--output", "out.xlsx")
    write_lines({"text": "a"}, {"text": "b"})
    monkeypatch.setattr(workbook_writer.WorkbookWriter, "max_rows", 3)
    with pytest.raises(SmertiError, match="may give 4 rows"):
        shout("--input", "in.jsonl", "--output", "out.xlsx", repeats=2)
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_a_result_too_long_for_a_cell_is_never_cut(shout, caplog):
    write_lines({"text": "ß" * 20_000})
    shout("--input", "in.jsonl", "--output", "out.xlsx")
    assert [cell.value for cell in cells("out.xlsx")[1]] == ["ß" * 20_000, "ß" * 20_000, None, "too_long", None]
    assert "line 1: 'loud' is longer" in caplog.text


def test_spacy_output_keeps_the_columns_and_a_folder_gets_shards(shout, monkeypatch):
    monkeypatch.setattr(docbin_writer, "SHARD_DOCS", 2)
    write_lines(*({"text": text, "id": 2**70} for text in "abc"))
    shout("--input", "in.jsonl", "--output", "shards/")
    shout("--input", "in.jsonl", "--output", "out.spacy")
    assert sorted(path.name for path in Path("shards").iterdir()) == ["000000.spacy", "000001.spacy"]
    assert [row.text for row in read_rows("shards")] == [row.text for row in read_rows("out.spacy")] == list("ABC")
    columns = next(read_docs("out.spacy")).user_data["spacy_smerti.row"]["columns"]
    assert (columns["text"], columns["id"], columns["status"]) == ("a", str(2**70), "ok")
    with pytest.raises(SmertiError, match="not an empty folder"):
        shout("--input", "in.jsonl", "--output", "shards")
