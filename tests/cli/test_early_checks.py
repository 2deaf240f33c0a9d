from pathlib import Path

import pytest
import spacy

from spacy_smerti.cli import main

COMMANDS = {
    "replace": lambda source, target: ["replace", "--entity=bus", "--input", source, "--output", target],
    "rewrite": lambda source, target: ["rewrite", "--to=past", "--input", source, "--output", target],
    "augment": lambda source, target: ["augment", "--label=GPE", source, target],
}
SHARED = [
    ("missing.csv", "out.csv", [], "Can't read missing.csv"),
    ("other.csv", "out.csv", [], "no header with a column 'text'"),
    ("in.csv", "out.bin", [], "doesn't tell a format"),
    ("in.csv", "nowhere/out.csv", [], "missing or read-only"),
    ("in.csv", "in.csv", [], "an input of this job"),
    ("in.csv", "out.csv", ["--workers=0"], "--workers is 0"),
    ("in.csv", "out.csv", ["--min-score=2"], "min_score is 2"),
    ("in.csv", "out.csv", ["--html=out.csv"], "a path of its own"),
    ("in.csv", "out.csv", ["--encoding=none"], "no encoding 'none'"),
]
OWN = [
    ("replace", "in.csv", "out.csv", ["--glossary=missing.csv"], "Can't read missing.csv"),
    ("rewrite", "in.csv", "out.conll", [], "Only augment writes CoNLL"),
    ("augment", "in.csv", "out.csv", ["--entities-file=missing.csv"], "Can't read missing.csv"),
    ("augment", "in.csv", "out.csv", ["--share=0"], "share is 0"),
    ("augment", "in.csv", "out.json", ["--no-originals"], "End OUT in .jsonl"),
]


@pytest.mark.parametrize(
    ("command", "source", "target", "flags", "message"), [*((c, *case) for c in COMMANDS for case in SHARED), *OWN]
)
def test_no_pipeline_loads_for_bad_input(command, source, target, flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy, "load", lambda *arguments, **options: pytest.fail("A pipeline was loaded."))
    Path("in.csv").write_text("text\nI flew to Paris.\n")
    Path("other.csv").write_text("review,stars\nFine.,3\n")
    assert main([*COMMANDS[command](source, target), "--pipeline=en_core_web_sm", *flags]) == 1
    assert message in capsys.readouterr().err
