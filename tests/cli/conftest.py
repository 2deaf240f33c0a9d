from collections import namedtuple

import pytest

from spacy_smerti.cli import main

Run = namedtuple("Run", "code out err")


@pytest.fixture
def smerti(command, tmp_path, monkeypatch, capsys):
    """Runs the module's `command` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            code = main([command, *map(str, arguments)])
        except SystemExit as exit:
            code = exit.code
        return Run(code, *capsys.readouterr())

    return run
