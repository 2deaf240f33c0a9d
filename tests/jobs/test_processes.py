import multiprocessing
import os
import signal
from pathlib import Path

import pytest

from spacy_smerti import SmertiError


def test_workers_give_the_same_bytes_and_each_loads_once(shout, write_table):
    write_table(1000)
    Path("workers").write_text("2")
    output = shout("--input", "in.csv", "--workers", "2")
    loads = Path("loads").read_text().split()
    assert len(loads) == len(set(loads)) == 2
    assert str(os.getpid()) not in loads
    assert output == shout("--input", "in.csv")
    assert not multiprocessing.active_children()


def test_a_killed_worker_loses_and_doubles_no_row(shout, write_table, caplog):
    write_table(1000, {400: "die once"})
    output = shout("--input", "in.csv", "--workers", "2")
    assert "A worker died" in caplog.text
    assert output == shout("--input", "in.csv")


def test_a_batch_that_kills_every_worker_ends_the_job(shout, write_table):
    write_table(200, {130: "die always"})
    with pytest.raises(SmertiError, match="3 workers in a row died on the rows from line 258,"):
        shout("--input", "in.csv", "--output", "out.csv", "--workers", "2")
    assert not multiprocessing.active_children()


def test_a_workers_error_reaches_the_user_and_one_process_can_finish_the_job(shout, write_table):
    write_table(200, {130: "refuse"})
    with pytest.raises(SmertiError, match=r"^The model refuses\.$"):
        shout("--input", "in.csv", "--output", "out.csv", "--workers", "2")
    Path("allowed").touch()
    shout("--input", "in.csv", "--output", "out.csv", "--resume")
    assert Path("out.csv").read_bytes() == shout("--input", "in.csv")


def test_workers_end_when_the_job_is_killed(shout_apart, write_table):
    write_table(200, {130: "kill the job"})
    # This returns only once every worker has closed its standard error.
    assert shout_apart("--input", "in.csv", "--output", "out.csv", "--workers", "2").returncode == -signal.SIGKILL
