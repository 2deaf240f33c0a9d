"""`smerti review` and `smerti keep`."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_smerti import Edit
from spacy_smerti.files import read_docs
from spacy_smerti.files.docbins import ROW_KEY
from spacy_smerti.jobs.finished import FinishedJob
from spacy_smerti.review.corrections import corrected_edits

ROWS = [
    {"id": 1, "review": "=The pizza had a thin crust. [0.9]"},
    {"id": 2, "review": ""},
    {"id": 3, "review": 42},
    {"id": 4, "review": "Two\r\nlines of pizza [0.25]"},
    {"id": 5, "review": "Cold pizza."},
]
# As the release wrote them, for --entity sushi: with no score of its own.
RELEASED = """\
id,text,score,variant,replaced,masked,original,edits,status
7,Pizza is good.,5,b,Sushi is good.,Sushi is good.,Pizza,"[{""start"": 0, ""end"": 5, ""text"": ""Sushi"", ""kind"": ""entity""}]",ok
8,Hot pizza.,1,a,Hot sushi.,Hot sushi.,pizza,"[{""start"": 4, ""end"": 9, ""text"": ""sushi"", ""kind"": ""entity""}]",ok
9,?!,3,a,?!,?!,,[],no_candidate
"""  # noqa: E501


def decide(*decisions, **more):
    lines = (dict(zip(("row", "decision", "text"), each, strict=False)) | more for each in decisions)
    Path("decisions.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return "--decisions", "decisions.jsonl"


def job_name(page):
    return re.search(r'\{"name":"(\w+)"', Path(page).read_text(encoding="utf-8"))[1]


def entries(path, **options):
    return [row.entry for row in FinishedJob(path, **options)]


@pytest.mark.parametrize(
    "suffix", [".csv", ".tsv", ".json", ".jsonl", ".csv.gz", ".xlsx", ".parquet", ".spacy", "/", ".txt"]
)
def test_every_format_is_reviewed_and_kept_with_the_decisions_of_the_jobs_own_page(job, smerti, suffix):
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS[:3]) + "=not(JSON\n")
    with open("in.jsonl", "a") as file:
        file.writelines(json.dumps(row) + "\n" for row in ROWS[3:])
    job("in.jsonl", f"out{suffix}", "--text-field", "review", "--html", "job.html")
    assert "Rows to review: 6." in smerti("review", f"out{suffix}")
    assert job_name("review.html") == job_name("job.html")

    decisions = decide((6, "keep", "Warm sushi."), (2, "reject"), (1, "keep"), job=job_name("job.html"))
    said = smerti("keep", f"out{suffix}", *decisions, "--output", f"kept{suffix}")
    assert "Rows kept: 2 (1 corrected). Left out: 1 rejected, 3 undecided." in said
    first, second = entries(f"kept{suffix}")
    assert (first.new_text, second.new_text) == ("=The sushi had a thin rice. [0.9]", "Warm sushi.")
    if suffix != ".txt":
        assert first == entries(f"out{suffix}")[0]
        assert (first.text, first.score, first.goal) == (ROWS[0]["review"], 0.9, "sushi")
        assert str(second.fields["id"]) == "5"
        assert [Edit(**edit) for edit in second.added["edits"]] == [(0, 4, "Warm", "fill"), (5, 10, "sushi", "entity")]


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.csv"])
def test_keeping_every_row_gives_the_same_bytes(job, smerti, name):
    Path("in.jsonl").write_text(
        '{"price":1.10,"text":"=pizza [0.5]","n":{"a": 1, "replaced": 1e400}}\n{"text": 1}\n{\n'
    )
    job("in.jsonl", name, goals=["sushi", "soup"])
    smerti("keep", name, *decide(*((row, "keep") for row in range(1, 5))), "--output", f"kept_{name}")
    assert Path(f"kept_{name}").read_bytes() == Path(name).read_bytes()


def test_the_releases_output_is_reviewed_and_kept(smerti):
    Path("out.csv").write_text(RELEASED)
    assert [(each.goal, each.score, each.variant) for each in entries("out.csv")] == [
        *[("Sushi", None, None)] * 2,
        (None, None, None),
    ]
    smerti("review", "out.csv", "--html", "page.html")
    assert "<del>pizza</del><ins>sushi</ins>" in Path("page.html").read_text(encoding="utf-8")
    header, _, second, _ = RELEASED.splitlines(keepends=True)
    assert smerti("keep", "out.csv", *decide((2, "keep"))).startswith(header + second + "Rows kept: 1")


def test_of_chained_jobs_the_last_is_reviewed_unless_a_prefix_picks_another(job, smerti):
    job([{"text": "The pizza [0.5]"}], "first.csv", goals=["crust"])
    job("first.csv", "both.csv", "--text-field", "replaced", "--prefix", "new_", goals=["a+b", "c"], rewriting=True)
    last, first = entries("both.csv")[0], entries("both.csv", prefix="")[0]
    assert (last.text, last.new_text, last.goal, last.variant) == ("The crust [0.5]", "The rice [0.5]", "a+b", 1)
    assert (first.text, first.new_text) == ("The pizza [0.5]", "The crust [0.5]")
    smerti("review", "both.csv")
    assert "Review of rewrites" in Path("review.html").read_text(encoding="utf-8")


def test_columns_are_found_in_any_spelling_and_a_score_anywhere():
    header, rest = RELEASED.split("\n", 1)
    Path("out.csv").write_text(f"{header.replace('score', 'smerti score').title()}\n{rest}")
    first = entries("out.csv")[0]
    assert (first.text, first.new_text, first.score) == ("Pizza is good.", "Sushi is good.", 5)


def test_a_result_that_was_changed_by_hand_is_shown_as_it_stands():
    Path("out.csv").write_text(RELEASED.replace("b,Sushi is good.", "b,Sushi is fine."))
    assert entries("out.csv")[0].edits == [(0, 5, "Sushi", "entity"), (9, 13, "fine", "fill")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"row": 4, "decision": "reject"}', "line 2: there is no row 4: out.csv has 3 rows"),
        ('{"row": 0, "decision": "keep"}', "no row 0"),
        ('{"row": 4, "decision": "keep", "job": "0123"}', "line 2: the decision was saved for another job"),
        ('{"row": true, "decision": "keep"}', '"row" must be a whole number'),
        ('{"row": 2, "decision": "accept"}', '"keep" or "reject"'),
        ('{"row": 2, "decision": "keep", "text": 5}', '"text" must be'),
        ('{"row": 2, "decis', "line 2: the row is not valid JSON"),
    ],
)
def test_a_bad_decision_is_refused_with_its_cause_and_nothing_is_written(smerti, line, message):
    Path("out.csv").write_text(RELEASED)
    Path("bad.jsonl").write_text(f'{{"row": 1, "decision": "keep"}}\n{line}\n')
    assert message in smerti("keep", "out.csv", "--decisions", "bad.jsonl", "--output", "kept.csv", status=1)
    assert not Path("kept.csv").exists()


def test_a_rows_last_decision_counts(smerti):
    Path("out.csv").write_text(RELEASED)
    said = smerti("keep", "out.csv", *decide((1, "keep"), (2, "keep"), (1, "reject")), "--output-format", "text")
    assert said.startswith("Hot sushi.\nsmerti: warning") and "row 1" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["review", "in.csv"], "is not the output of replace, rewrite or augment"),
        (["review", "in.spacy"], "has a Doc that no job wrote"),
        (["review", "cut.jsonl"], "cut.jsonl, line 1: the row is not valid JSON"),
        (["review", "-"], "can't be a pipe"),
        (["review", "out.csv", "--prefix", "new_"], "new_replaced"),
        (["review", "out.csv", "--html", "out.csv"], "an input of this job"),
        (["keep", "out.csv", "--decisions", "cut.jsonl", "--output", "cut.jsonl"], "an input of this job"),
        (["keep", "out.csv", "--decisions", "absent.jsonl"], "Can't read absent.jsonl"),
    ],
)
def test_bad_files_are_refused(smerti, arguments, message):
    Path("out.csv").write_text(RELEASED)
    Path("in.csv").write_text("id,text\n1,Good pizza.\n")
    Path("cut.jsonl").write_text('{"text": "Good piz')
    DocBin(docs=[spacy.blank("en")("Hi")]).to_disk("in.spacy")
    assert message in smerti(*arguments, status=1)
    assert not Path("review.html").exists()


@pytest.mark.parametrize(
    ("corrected", "tags"),
    [
        ("Ann Lee flew to New Delhi today.", "Ann/B Lee/I flew/O to/O New/B Delhi/I today/O ./O"),
        ("Well, Ann Lee drove to Lima today.", "Well/ ,/ Ann/B Lee/I drove/ to/O Lima/B today/O ./O"),
        ("Anne Lee flew to Old Delhi City today.", "Anne/B Lee/I flew/O to/O Old/B Delhi/I City/ today/O ./O"),
        ('Ann Lee flew to "New Delhi" today.', 'Ann/B Lee/I flew/O to/O "/ New/B Delhi/I "/ today/O ./O'),
        ("Ann Lee stayed today.", "Ann/B Lee/I stayed/ today/O ./O"),
    ],
)
def test_labels_are_carried_onto_a_corrected_text(smerti, corrected, tags):
    doc = spacy.blank("en")("Ann Lee flew to New Delhi today.")
    doc.set_ents([Span(doc, 0, 2, "PERSON"), Span(doc, 4, 6, "GPE")])
    doc.spans["sc"], doc.cats = [Span(doc, 0, 8, "CLAUSE"), Span(doc, 6, 7, "DATE")], {"travel": 1.0}
    columns = {"text": doc.text, "replaced": doc.text, "edits": [], "status": "original"}
    doc.user_data[ROW_KEY] = {"format": 1, "columns": columns}
    DocBin(docs=[doc], store_user_data=True).to_disk("out.spacy")
    smerti("keep", "out.spacy", *decide((1, "keep", corrected)), "--output", "kept.spacy")
    [kept] = read_docs("kept.spacy")
    assert " ".join(f"{token.text}/{token.ent_iob_}" for token in kept) == tags
    assert kept.text == kept.user_data[ROW_KEY]["columns"]["replaced"] == corrected
    assert [span.label_ for span in kept.spans["sc"]] == ["CLAUSE", "DATE"] and kept.cats == doc.cats


def test_a_declined_rewrite_is_not_kept_as_a_doc_with_the_old_texts_categories(smerti):
    doc = spacy.blank("en")("Bad.")
    doc.cats = {"LABEL_0": 1.0, "LABEL_1": 0.0}
    columns = {"text": "Bad.", "rewritten": "Bad.", "edits": [], "status": "no_fit", "rewritten_to": None}
    doc.user_data[ROW_KEY] = {"format": 1, "columns": columns | {"smerti_target": "positive"}}
    DocBin(docs=[doc], store_user_data=True).to_disk("out.spacy")
    keep = ["keep", "out.spacy", *decide((1, "keep", "Good."))]
    assert "the old text's categories" in smerti(*keep, "--output", "kept.spacy", status=1)
    assert not Path("kept.spacy").exists()
    assert '"rewritten_to": "positive"' in smerti(*keep, "--output-format", "jsonl")


@pytest.mark.parametrize("deletion", [Edit(13, 17, "", "fill"), Edit(12, 16, "", "fill")])
def test_undoing_any_edits_leaves_exactly_the_others(deletion):
    text = "A pizza that not has crust."
    entity, fill = Edit(2, 7, "ice cream", "entity"), Edit(21, 26, "a cone", "fill")
    edits = [Edit(0, 1, "An", "grammar"), entity, deletion, fill]
    assert corrected_edits(text, edits, "A ice cream that not has a cone.") == [entity, fill]
    assert corrected_edits(text, edits, "An ice cream that has crust.") == edits[:3]
    assert corrected_edits(text, edits, "An ice lolly that has a cone.")[1] == (2, 7, "ice lolly", "entity")


def test_reviewing_imports_neither_spacy_nor_torch(job):
    job([{"text": "pizza"}], "out.spacy")
    job([{"text": "pizza"}], "out.xlsx")
    code = (
        "import sys; from spacy_smerti.cli import main\n"
        "assert main(['review', 'out.spacy']) == main(['review', 'out.xlsx']) == 0\n"
        "assert not {'spacy', 'torch'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
