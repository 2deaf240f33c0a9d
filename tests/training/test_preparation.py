import json
import re

import pytest
import srsly

from spacy_smerti.training.__main__ import main


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [json.dumps({"text": f"review {number}", "stars": number % 5 + 1}) for number in range(200)]
    rows += ['{"stars": 1}', '{"text": "cut', '{"text": 1 2}', json.dumps({"text": "word " * 21}), rows[0]]
    (tmp_path / "my reviews.jsonl").write_text("\n".join(rows))


def test_the_table_accounts_for_every_row(capsys):
    assert main(["prepare", "my reviews.jsonl", "--output", "out"]) == 0
    printed = capsys.readouterr().out
    kept = 0
    for split in ("train", "dev", "test"):
        labels = [row["label"] for row in srsly.read_jsonl(f"out/{split}.jsonl")]
        counts = [labels.count(label) for label in ("positive", "negative", "neutral", None)]
        assert [split, *map(str, counts), str(len(labels))] in map(str.split, printed.splitlines())
        kept += len(labels)
    assert re.search(r"1 +the row has no text +my reviews.jsonl:201", printed)
    assert re.search(r"2 +the row is not valid JSON +my reviews.jsonl:202", printed)
    assert kept + sum(map(int, re.findall(r"^ +(\d+) ", printed, re.MULTILINE))) == 205


def test_a_pattern_takes_several_files_and_exclude_leaves_texts_out(tmp_path):
    (tmp_path / "my news.txt").write_text("Bridge opens\nRoad closes\n")
    (tmp_path / "cases.txt").write_text("bridge opens .\n")
    assert main(["prepare", "my *", "--output", "out", "--exclude", "cases.txt"]) == 0
    rows = [row for path in tmp_path.glob("out/*") for row in srsly.read_jsonl(path)]
    assert [row["text"] for row in rows if row["source"] == "my news.txt"] == ["Road closes"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "There is no file absent.csv"),
        (["cebab"], "spacy project assets --extra"),
        (["my reviews.jsonl", "--text-field", "body"], "name its field with text_field"),
        (["my reviews.jsonl", "--max-words", "1"], "more than 1 words"),
        (["my reviews.jsonl", "--label-field", "score"], "No row has the field 'score'"),
        (["my reviews.jsonl", "--exclude", "absent.txt"], "There is no file absent.txt"),
        (["out/train.jsonl"], "would be overwritten"),
    ],
)
def test_bad_input_is_explained_and_leaves_the_splits_as_they_were(tmp_path, capsys, arguments, message):
    main(["prepare", "my reviews.jsonl", "--output", "out"])
    before = {path: path.read_bytes() for path in tmp_path.glob("out/*")}
    assert main(["prepare", *arguments, "--output", "out"]) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.glob("out/*")} == before


def write_tenses(labels):
    srsly.write_jsonl("tenses.jsonl", ({"text": f"text {i}", "tense": label} for i, label in enumerate(labels)))
    return ["prepare", "tenses.jsonl", "--attribute", "--label-field", "tense", "--output", "out"]


def test_an_attributes_labels_are_all_kept_unmixed_and_each_text_gets_another_as_its_target(capsys):
    assert main(write_tenses(["Past"] * 150 + ["neutral"] * 40 + [2] * 20 + [None] * 7)) == 0
    printed = capsys.readouterr().out
    splits = [list(srsly.read_jsonl(f"out/{split}.jsonl")) for split in ("train", "dev", "test")]
    for label, total in (("past", 150), ("neutral", 40), ("2", 20)):
        counts = [sum(row["label"] == label for row in rows) for rows in splits]
        assert sum(counts) == total and [label, *map(str, counts)] in map(str.split, printed.splitlines())
    assert {row["target"] for row in splits[0] if row["label"] == "past"} == {"neutral", "2"}
    assert re.search(r"7 +the row has no label +tenses.jsonl:211", printed)


def test_a_label_that_training_would_never_see_is_skipped(capsys):
    assert main(write_tenses(["past", "present"] * 40 + [f"typo {number}" for number in range(30)])) == 0
    train, dev = ({row["label"] for row in srsly.read_jsonl(f"out/{split}.jsonl")} for split in ("train", "dev"))
    assert dev <= train and "no training text has its label" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["past"] * 60, "Every training text has the label 'past'"), (range(60), "more than 50 values")],
)
def test_a_column_that_is_no_attribute_writes_nothing(tmp_path, capsys, labels, message):
    assert main(write_tenses(labels)) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()
