import json
from pathlib import Path

import pytest
from datasets import ClassLabel, Dataset, Features, List, Value
from spacy.tokens import DocBin

from spacy_smerti.cli import main
from spacy_smerti.files import read_docs
from spacy_smerti.jobs import loading

CONLL = """-DOCSTART- -X- O

# id = 1
We PRP O
do VBP O
n't RB O
like VB O
New NNP B-LOC
Delhi NNP I-LOC
. . O

Guinea-Bissau NNP B-LOC
is VBZ O
# SYM O
1 CD O

"""
ROWS = [
    {"id": 7, "tokens": ["We", "left", "New", "Delhi"], "pos": [1, 2, 3, 3], "ner_tags": [0, 0, 1, 2]},
    {"id": 8, "tokens": ["Lima", "is", "hot"], "pos": [3, 2, 4], "ner_tags": [1, 0, 0]},
]
VERSIONS = [
    {"id": 7, "tokens": ["We", "left", "Lima"], "pos": None, "ner_tags": [0, 0, 1]},
    {"id": 8, "tokens": ["New", "Delhi", "is", "hot"], "pos": None, "ner_tags": [1, 2, 0, 0]},
]
NAMES = ["O", "B-LOC", "I-LOC"]


@pytest.fixture
def command():
    return "augment"


@pytest.fixture
def augment(smerti, tiny_nlp, monkeypatch):
    def run(name, content, output, *options):
        if content is not None:
            Path(name).write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)))
        return smerti(name, output, "--preset=fast", "--min-score=0", *options)

    monkeypatch.setattr(loading, "load_pipeline", lambda *arguments, **options: tiny_nlp)
    return run


def own_columns(rows):
    return [{key: row[key] for key in ROWS[0]} for row in rows]


def jsonl(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def test_conll_keeps_its_originals_columns_and_tokens(augment):
    assert augment("in.txt", CONLL, "out.txt", "--input-format=conll").code == 0
    first, second = CONLL.split("Guinea")
    assert Path("out.txt").read_text() == (
        f"{first}We - O\ndo - O\nn't - O\nlike - O\nGuinea-Bissau - B-LOC\n. - O\n\n"
        f"Guinea{second}New - B-LOC\nDelhi - I-LOC\nis - O\n# - O\n1 - O\n\n"
    )


@pytest.mark.parametrize(("one", "first", "last"), ["BBI", "III", "SBE", "UBL"])
def test_the_tag_scheme_is_kept(augment, one, first, last):
    long, short = f"New\t{first}-LOC\nDelhi\t{last}-LOC\n", f"Lima\t{one}-LOC\n"
    assert augment("in.conll", f"to\tO\n{long}\nin\tO\n{short}", "out.conll", "--no-originals").code == 0
    assert Path("out.conll").read_text() == f"to\tO\n{short}\nin\tO\n{long}\n"


def test_conll_becomes_docs_that_can_be_reviewed_or_rows(augment, marked):
    assert augment("in.conll", CONLL, "out.spacy").code == augment("in.conll", CONLL, "out.jsonl").code == 0
    version, row = list(read_docs("out.spacy"))[1], jsonl("out.jsonl")[1]
    assert marked(version) == "We do n't like [Guinea-Bissau|LOC] ."
    assert row["tokens"] == [token.text for token in version] == row["text"].split()
    assert row["ner_tags"] == ["O", "O", "O", "O", "B-LOC", "O"]
    assert main(["review", "out.spacy"]) == 0 and "<ins>Guinea-Bissau</ins>" in Path("review.html").read_text()


def test_numbered_tags_in_json_lines(augment):
    assert "line 1: the tag 0 has no name" in augment("in.jsonl", ROWS, "out.jsonl").err
    assert augment("in.jsonl", ROWS, "out.jsonl", "--tag-names", ",".join(NAMES)).code == 0
    assert own_columns(jsonl("out.jsonl")) == [ROWS[0], VERSIONS[0], ROWS[1], VERSIONS[1]]


def test_one_row_with_entities_from_a_file(augment):
    Path("places.csv").write_text("entity,label\nNew Delhi,LOC\n")
    row = {"tokens": ["Lima", "is", "hot"], "ner_tags": ["B-LOC", "O", "O"]}
    assert augment("in.jsonl", [row], "out.jsonl", "--entities-file=places.csv", "--no-originals").code == 0
    assert [row["ner_tags"] for row in jsonl("out.jsonl")] == [["B-LOC", "I-LOC", "O", "O"]]


def test_parquet_brings_its_tag_names_and_keeps_them(augment):
    types = {"tokens": List(Value("string")), "pos": List(Value("int8")), "ner_tags": List(ClassLabel(names=NAMES))}
    features = Features(id=Value("int16"), **types)
    Dataset.from_list(ROWS, features).to_parquet("in.parquet")
    assert augment("in.parquet", None, "out.parquet").code == 0
    written = Dataset.from_parquet("out.parquet", cache_dir="cache")
    assert own_columns(written) == [ROWS[0], VERSIONS[0], ROWS[1], VERSIONS[1]]
    assert {key: written.features[key] for key in features} == dict(features)


def test_plain_texts_take_a_label(augment, marked, tiny_nlp):
    texts = "I flew to Paris on Monday.\n\nWe love Berlin on Friday.\nIt rains.\n"
    assert "as in --label GPE" in augment("in.txt", texts, "out.txt").err
    assert "are: DATE, GPE" in augment("in.txt", texts, "out.txt", "--label=gpe").err
    assert augment("in.txt", texts, "out.txt", "--label=GPE", "--no-originals").code == 0
    assert Path("out.txt").read_text() == "I flew to Berlin on Monday.\nWe love Paris on Friday.\n"
    assert augment("in.txt", texts, "out.conll", "--label=GPE").code == 0
    assert "to\tO\nBerlin\tB-GPE\non\tO\nMonday\tO\n" in Path("out.conll").read_text()
    DocBin(docs=map(tiny_nlp.make_doc, texts.split("\n"))).to_disk("in.spacy")
    assert augment("in.spacy", None, "out.spacy", "--label=GPE").code == 0
    assert [marked(doc) for doc in read_docs("out.spacy")][:2] == [
        f"I flew to [{city}|GPE] on Monday." for city in ("Paris", "Berlin")
    ]


def test_a_label_picks_among_a_corpuss_own(augment):
    assert augment("in.conll", "Ann B-P\nin O\nLima B-L\n\nBo B-P\nin O\nOslo B-L", "out.conll", "--label=L").code == 0
    assert Path("out.conll").read_text().split("\n\n")[1] == "Ann B-P\nin O\nOslo B-L"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.conll", "to O\nNew York B-LOC\n", "line 2: 'New York B-LOC' doesn't fit"),
        ("in.conll", "O to\nB-LOC Lima\n", "line 1: 'O to' doesn't fit"),
        ("in.conll", "1 We O\n2 left O\n3 Lima B-LOC\n4 . O\n", "the first column numbers the tokens"),
        ("in.jsonl", [{"tokens": ["a", "b"], "ner_tags": ["O"]}], "a tag for each token"),
        ("in.jsonl", [{"tokens": ["a"], "ner_tags": ["LOC"]}], "'LOC' is no entity tag"),
        ("in.csv", "tokens,ner_tags\na b,O O\n", 'line 2: "tokens" is not a list'),
    ],
)
def test_bad_rows_are_explained(augment, name, content, message):
    run = augment(name, content, "out.conll")
    assert run.code == 1 and message in run.err, run.err
    assert not list(Path().glob("out*"))


def test_replace_reads_conll_and_writes_none(augment, marked, capsys):
    Path("in.conll").write_text(CONLL)
    arguments = ["replace", "--input=in.conll", "--swap=New Delhi=Lima", "--preset=fast", "--mask-rate=0"]
    assert main([*arguments, "--output=out.spacy"]) == 0
    assert [marked(doc) for doc in read_docs("out.spacy")] == ["We do n't like [Lima|LOC] ."]
    assert main([*arguments, "--output=out.conll"]) == 1 and "Only augment writes CoNLL" in capsys.readouterr().err
