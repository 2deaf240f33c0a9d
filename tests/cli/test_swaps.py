import csv
import json
from pathlib import Path

import pytest
from spacy.tokens import DocBin

from spacy_smerti.jobs import loading

TEXT = "John thanked his wife."


@pytest.fixture
def command():
    return "replace"


@pytest.fixture
def run(smerti, tiny_nlp, monkeypatch):
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: tiny_nlp)
    return lambda *arguments: smerti("--preset=fast", "--mask-rate=0", *arguments)


def table(run, rows, *arguments):
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([("text", "swaps", "entity"), *rows])
    run("--input=in.csv", "--output=out.csv", *arguments)
    return list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_flags(run):
    result = run(TEXT, "--swap", "John=Aisha", "--swap", "wife=husband", "--pronouns", "Aisha=she")
    assert result.out == "Aisha thanked her husband.\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--swap=John"], "'John' has no '='"),
        (["--swap=John="], "'John'"),
        (["--swap=John=Ann", "--pronouns=John=she"], "'John=she' names no swap"),
        (["--swap=John=Ann", "--pronouns=Ann=xe"], "unknown pronouns"),
        (["--swap=John=Ann", "--entity=pizza"], "both swaps and the entity"),
        (["--swap=his wife=Ann", "--swap=wife=son"], "overlap"),
    ],
)
def test_bad_flags(run, flags, message):
    result = run(TEXT, *flags)
    assert result.code and message in result.err


def test_a_column_and_its_bad_rows(run):
    cells = ['{"wife": "son"}', '[{"old": "John", "new": "Ann", "pronouns": "she"}]', "John=Ann", '[{"old": "John"}]']
    rows = table(run, [*((TEXT, cell, "") for cell in cells), (TEXT, cells[0], "pizza"), ("Hot tea.", "", "soup")])
    assert [row["status"] for row in rows] == ["ok", "ok", "error", "error", "error", "ok"]
    assert [row["replaced"] for row in rows[:3]] == ["John thanked his son.", "Ann thanked her wife.", TEXT]
    assert "'John=Ann' are not JSON" in rows[2]["error"]


def test_a_flag_wins_over_a_column(run):
    rows = [("Hot tea.", "a note of the user's own", "pie")]
    assert table(run, rows, "--swap=tea=soup")[0]["replaced"] == "Hot soup."
    Path("out.csv").unlink()
    assert table(run, rows, "--entity=soup", "--instead-of=tea")[0]["replaced"] == "Hot soup."


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.xlsx"])
def test_swaps_of_stored_docs_and_of_json_rows(run, tiny_nlp, output):
    doc = tiny_nlp.make_doc(TEXT)
    doc._.swaps = {doc[3:4]: "son"}
    DocBin(docs=[doc], store_user_data=True).to_disk("in.spacy")
    assert not run("--input=in.spacy", "--output", output).code
    again = run("--input", output, "--prefix=new_", "--json")
    assert json.loads(again.out)["new_replaced"] == "John thanked his son."


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--swap=John=Ann", "--swap=son=girl"], "the swap 'son' to 'girl' are not in the text"),
        (["--swap=John=Ann", "--swap=wife=son", "--protect-word=wife"], "the swap 'wife' to 'son' are protected"),
        (["--entity=girl", "--instead-of=son"], "the swap 'son' to 'girl' are not in the text"),
    ],
)
def test_not_found_names_the_swap_and_the_cause(run, flags, cause):
    alone = run(TEXT, *flags)
    assert alone.out == f"{TEXT}\n" and cause in alone.err and "failed" not in alone.err
    Path("in.txt").write_text(f"{TEXT}\n{TEXT}\n")
    assert f"2 of the results are not_found, as the old words of {cause}" in run("--input=in.txt", *flags).err


def test_an_empty_cell_gets_advice_about_the_file(run):
    Path("in.csv").write_text(f'text,swaps\n{TEXT},\n{TEXT},"{{""wife"": ""son""}}"\n')
    result = run("--input=in.csv", "--json")
    assert [json.loads(line)["status"] for line in result.out.splitlines()] == ["no_entity", "ok"]
    assert 'Fill in their "entity" or "swaps"' in result.err and "doc._" not in result.err
