import csv
import io
import json
import os
import re
import sys
from pathlib import Path

import pytest

from spacy_smerti import SmertiError
from spacy_smerti.files.rows import MAX_TEXT_LENGTH


def table(output):
    return list(csv.DictReader(io.StringIO(output.decode())))


def test_a_job_shows_time_left_and_ends_with_a_count_by_status(shout, capsys):
    Path("in.csv").write_text("id,text\n1,a\n2\n3,b\n")
    shout("--input", "in.csv", "--output", "out.csv")
    errors = capsys.readouterr().err
    assert re.search(r"3/3 \[\d\d:\d\d<\d\d:\d\d", errors)
    assert errors.endswith("Rows read: 3. Results: 2 ok, 1 error.\n")
    assert sorted(os.listdir()) == ["gpus", "in.csv", "loads", "out.csv"]


def test_a_bad_row_is_kept_with_its_line_and_reason(shout, caplog):
    first, bad, last = table(shout("--input", "-", stdin=b'id,text\n1,a\n2,"open\n3,c\n'))
    assert (first["error"], last["loud"]) == ("", "C")
    assert (bad["status"], bad["raw_row"]) == ("error", '2,"open')
    assert bad["error"].startswith("line 3: a quote is not closed")
    assert "line 3: a quote" in caplog.text


@pytest.mark.parametrize("format", ["jsonl", "json", "csv", "text", "xlsx", "parquet", "spacy"])
def test_every_format_takes_bad_rows(shout, capsys, format):
    lines = b'{"text": "\\ud800"}\n{"id": 2}\n{}\n{"text": "\xff\xfe\x81"}\n{"text": "fine"}\n'
    output = shout("--input", "-", "--output-format", format, "--encoding", "utf-8", stdin=lines)
    assert "Results: 4 error, 1 ok." in capsys.readouterr().err
    if format == "json":
        assert [row.get("id") for row in json.loads(output)] == [None, 2, None, None, None]


def test_a_text_past_the_limit_is_kept_and_never_run(shout):
    text = "x" * (MAX_TEXT_LENGTH + 1)
    row = json.loads(shout("--input", "-", stdin=json.dumps({"text": text}).encode()))
    assert (row["status"], row["loud"]) == ("too_long", text)
    assert not Path("loads").exists()
    lines = shout("--input", "-", stdin=f"{text}\n{text[1:]}\nshort\n".encode()).decode().splitlines()
    assert lines == ["", text[1:].upper(), "SHORT"]


def test_long_texts_and_long_lists_of_goals_go_in_small_batches(shout, write_table):
    write_table(4, dict.fromkeys(range(5), "x" * 30_000))
    assert [row["place"] for row in table(shout("--input", "in.csv"))] == ["0/2", "1/2"] * 2
    write_table(2)
    rows = table(shout("--input", "in.csv", repeats=70))
    assert [row["source_row"] for row in rows] == ["1"] * 70 + ["2"] * 70
    assert {row["place"].split("/")[1] for row in rows} == {"64", "6"}


def test_a_pipe_is_worked_on_before_it_ends(shout, monkeypatch):
    pipe = io.BytesIO(b"refuse\n" + b"some more text\n" * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    with pytest.raises(SmertiError, match="The model refuses"):
        shout("--input", "-")
    assert pipe.tell() < 100_000


def test_a_clash_on_any_row_is_refused_before_any_work(shout):
    Path("in.jsonl").write_text('{"text": "a"}\n' * 100 + '{"text": "b", "Status": "open"}\n')
    with pytest.raises(SmertiError, match=r"column 'Status'.*--prefix"):
        shout("--input", "in.jsonl", "--output", "out.jsonl")
    assert os.listdir() == ["in.jsonl"]
    last = json.loads(shout("--input", "in.jsonl", "--prefix", "new_").splitlines()[-1])
    assert (last["Status"], last["new_status"]) == ("open", "ok")


def test_a_wrong_text_field_lists_the_fields(shout):
    with pytest.raises(SmertiError, match="--text-field; the rows have: 'body'"):
        shout("--input", "-", stdin=b'{"body": "a"}\n')
    assert b'"loud": "A"' in shout("--input", "-", "--text-field", "body", stdin=b'{"body": "a"}\n')


@pytest.mark.parametrize("flag", ["--output", "--html"])
@pytest.mark.parametrize("target", ["in.csv", "./folder/../in.csv", "soft.csv", "hard.csv"])
def test_nothing_overwrites_the_input(shout, write_table, flag, target):
    write_table(2)
    before = Path("in.csv").read_bytes()
    os.mkdir("folder")
    os.symlink("in.csv", "soft.csv")
    os.link("in.csv", "hard.csv")
    with pytest.raises(SmertiError, match="an input of this job"):
        shout("--input", "in.csv", flag, target)
    assert Path("in.csv").read_bytes() == before


def test_a_redirection_does_not_hide_that_the_output_is_the_input(shout_apart, write_table, tmp_path):
    write_table(2)
    with (tmp_path / "in.csv").open("rb") as file:
        assert "an input of this job" in shout_apart("--input", "-", "--output", "in.csv", stdin=file).stderr
    before = (tmp_path / "in.csv").read_bytes()
    with (tmp_path / "in.csv").open("ab") as file:
        assert shout_apart("--input", "in.csv", stdout=file, capture_output=False).returncode == 1
    assert (tmp_path / "in.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--output", "missing/out.csv"], "missing or read-only"),
        (["--output", "out.orc"], "doesn't tell a format"),
        (["--output", "out.csv", "--html", "out.csv"], "a path of its own"),
        (["--html", "-"], "name of a file"),
        (["--resume"], "can't be resumed"),
        (["--workers", "0"], "at least 1"),
    ],
)
def test_a_wrong_destination_is_refused_before_any_work(shout, write_table, arguments, cause):
    write_table(2)
    with pytest.raises(SmertiError, match=cause):
        shout("--input", "in.csv", *arguments)
    assert os.listdir() == ["in.csv"]


def test_a_named_pipe_is_written_to_and_not_replaced(shout, write_table):
    write_table(1)
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    shout("--input", "in.csv", "--output", "pipe")
    assert os.read(reader, 1000).startswith(b"id,text,loud")
    assert Path("pipe").is_fifo()
    os.close(reader)
