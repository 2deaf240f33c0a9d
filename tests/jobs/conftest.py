import csv
import importlib
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def shout(tmp_path, monkeypatch):
    """Run the job of shouting.py in this process, inside `tmp_path`, and give its standard output."""
    monkeypatch.syspath_prepend(HERE)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, repeats=1):
        if stdin is not None:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        output = io.BytesIO()
        importlib.import_module("shouting").run(tmp_path, arguments, output, repeats)
        return output.getvalue()

    return run


@pytest.fixture
def shout_apart(tmp_path):
    """The same in a process of its own, which `before` may prepare with a line of Python."""

    def run(*arguments, before="pass", **options):
        return subprocess.run(
            [sys.executable, "-c", f"import shouting\n{before}\nshouting.main()", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(HERE), *sys.path])},
            timeout=600,
            **({"capture_output": True, "text": True} | options),
        )

    return run


@pytest.fixture
def write_table(tmp_path):
    """Write in.csv with numbered rows; `special` gives the texts of some of them."""

    def write(count=200, special=None):
        with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [(number, (special or {}).get(number, f"café,\nrow {number}")) for number in range(1, count + 1)]
            csv.writer(file).writerows([("id", "text"), *rows])

    return write
