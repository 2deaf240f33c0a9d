import json
import os
import signal
from pathlib import Path

import openpyxl
import pytest
from filelock import FileLock

from spacy_smerti import SmertiError
from spacy_smerti.jobs.checkpoint import JobCheckpoint

JOB = ("--input", "in.csv", "--output", "out.csv")


def content(name):
    return list(openpyxl.load_workbook(name).active.values) if name.endswith("xlsx") else Path(name).read_bytes()


@pytest.fixture
def unfinished(shout, write_table):
    write_table(200, {150: "refuse"})
    with pytest.raises(SmertiError, match="The model refuses"):
        shout(*JOB)
    Path("allowed").touch()


@pytest.mark.parametrize("format", ["csv", "tsv", "txt", "json", "jsonl", "csv.gz", "xlsx", "parquet", "spacy"])
def test_a_resume_after_a_kill_gives_the_same_bytes(shout, shout_apart, write_table, capsys, format):
    write_table(140, {135: "die once"})
    job = ("--input", "in.csv", "--output", f"out.{format}", "--html", "out.html")
    assert shout_apart(*job).returncode == -signal.SIGKILL
    assert not Path(f"out.{format}").exists()
    assert not Path("out.html").exists()
    for spool in ("rows", "review"):
        with Path(f"out.{format}.partial", spool).open("ab") as file:
            file.write(b'129,"half a ro')

    shout(*job, "--resume")
    errors = capsys.readouterr().err
    assert "128/140" in errors
    assert "Results: 140 ok." in errors
    shout("--input", "in.csv", "--output", f"whole.{format}", "--html", "whole.html")
    assert content(f"out.{format}") == content(f"whole.{format}")
    assert content("out.html") == content("whole.html")
    assert content("out.html").count(b"<article") == 140
    assert not Path(f"out.{format}.partial").exists()


def test_a_full_disk_is_named_and_can_be_resumed(shout, shout_apart, write_table):
    write_table(400)
    Path("out.csv").write_text("last week's results")
    # Writes past this size fail part-way, as they do on a full disk.
    job = shout_apart(*JOB, before="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))")
    assert job.returncode == 1
    assert "Can't write out.csv: File too large" in job.stderr
    assert "--resume" in job.stderr
    assert content("out.csv") == b"last week's results"
    assert Path("out.csv.partial/rows").stat().st_size == 9000
    shout(*JOB, "--resume")
    assert content("out.csv") == shout("--input", "in.csv")


def test_a_disk_that_fills_while_a_workbook_is_built_can_be_resumed(shout, shout_apart, write_table):
    write_table(400)
    job = ("--input", "in.csv", "--output", "out.xlsx")
    failed = shout_apart(*job, before="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))")
    assert "400/400" in failed.stderr
    assert "Can't write out.xlsx" in failed.stderr
    assert "Traceback" not in failed.stderr
    shout(*job, "--resume")
    assert len(content("out.xlsx")) == 401


def test_a_failure_while_converting_loses_no_work(shout, write_table, monkeypatch):
    def fill_disk(spool, target):
        target.write(b"[")
        raise OSError(28, "No space left on device")

    write_table(70)
    with monkeypatch.context() as patch, pytest.raises(SmertiError, match="No space left"):
        patch.setattr("shutil.copyfileobj", fill_disk)
        shout("--input", "in.csv", "--output", "out.json")
    shout("--input", "in.csv", "--output", "out.json", "--resume")
    assert len(Path("loads").read_text().split()) == 1
    assert content("out.json") == shout("--input", "in.csv", "--output-format", "json")


def test_standard_input_can_be_resumed_when_it_is_sent_again(shout):
    lines = b"a\n" * 100 + b"refuse\n"
    with pytest.raises(SmertiError, match="The model refuses"):
        shout("--input", "-", "--output", "out.csv", stdin=lines)
    Path("allowed").touch()
    shout("--input", "-", "--output", "out.csv", "--resume", stdin=lines)
    assert content("out.csv") == shout("--input", "-", "--output-format", "csv", stdin=lines)


def test_unfinished_work_is_not_thrown_away_unasked(shout, unfinished):
    with pytest.raises(SmertiError, match="Add --resume"):
        shout(*JOB)
    with pytest.raises(SmertiError, match=r"differs in: .*prefix"):
        shout(*JOB, "--resume", "--prefix", "new_")
    shout(*JOB, "--resume")
    assert content("out.csv") == shout("--input", "in.csv")


@pytest.mark.parametrize(("count", "special"), [(200, {3: "edited"}), (100, {})])
def test_a_changed_input_is_not_resumed(shout, unfinished, write_table, count, special):
    write_table(count, special)
    with pytest.raises(SmertiError, match="first 128 rows of the input are not those"):
        shout(*JOB, "--resume")
    assert Path("out.csv.partial/state.json").exists()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("rows", "", "damaged"), ("state.json", "{", "damaged"), ("state.json", '{"format": 99}', "Another version")],
)
def test_a_damaged_checkpoint_is_not_resumed(shout, unfinished, name, text, cause):
    Path("out.csv.partial", name).write_text(text)
    with pytest.raises(SmertiError, match=cause):
        shout(*JOB, "--resume")


def test_two_jobs_never_share_an_output(shout, unfinished):
    with FileLock("out.csv.partial/lock"), pytest.raises(SmertiError, match="Another job"):
        shout(*JOB, "--resume")


def test_someone_elses_folder_is_left_alone(shout, write_table):
    write_table(1)
    os.mkdir("out.csv.partial")
    Path("out.csv.partial/notes.txt").touch()
    with pytest.raises(SmertiError, match="Move it"):
        shout(*JOB)
    assert os.listdir("out.csv.partial") == ["notes.txt"]


@pytest.mark.parametrize("output", ["out.csv", "shards/"])
def test_a_finished_job_is_not_run_again_by_resume(shout, write_table, capsys, output):
    write_table(2)
    os.utime("in.csv", (0, 0))
    shout("--input", "in.csv", "--output", output)
    shout("--input", "in.csv", "--output", output, "--resume")
    assert "nothing to resume" in capsys.readouterr().err
    assert len(Path("loads").read_text().split()) == 1


def test_an_older_output_does_not_pass_for_a_finished_job(shout, write_table):
    Path("out.csv").write_text("last week's results")
    os.utime("out.csv", (1, 1))
    write_table(2)
    shout(*JOB, "--resume")
    assert content("out.csv") == shout("--input", "in.csv")

    write_table(2, {1: "refuse"})
    os.utime("in.csv", (0, 0))
    with pytest.raises(SmertiError, match="The model refuses"):
        shout(*JOB)
    Path("allowed").touch()
    shout(*JOB, "--resume")
    assert b"REFUSE" in content("out.csv")


@pytest.mark.parametrize("name", ["in.csv", "in.json", "in.txt"])
@pytest.mark.parametrize("saved", ["shorter", "longer"])
def test_an_input_that_is_saved_anew_stops_the_job_resumably(shout, monkeypatch, name, saved):
    def save(count):
        texts = [f"row {number} " + "x" * 300 for number in range(count)]
        Path(name).write_text(json.dumps(texts) if name == "in.json" else "\n".join(["text"] * ("csv" in name) + texts))

    save(1000)
    job = ("--input", name, "--output", "out.jsonl")
    append = JobCheckpoint.append
    with monkeypatch.context() as patch, pytest.raises(SmertiError, match=f"{name} was changed.*--resume"):
        patch.setattr(
            JobCheckpoint, "append", lambda *given: (append(*given), save(70 if saved == "shorter" else 1001))
        )
        shout(*job)
    assert not Path("out.jsonl").exists()
    save(1000)
    shout(*job, "--resume")
    assert content("out.jsonl") == shout("--input", name, "--output-format", "jsonl")


def test_resume_with_nothing_to_resume_starts_at_the_top(shout, write_table):
    write_table(2)
    shout(*JOB, "--resume")
    assert content("out.csv") == shout("--input", "in.csv")
