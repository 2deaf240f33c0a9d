import gzip
import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_smerti import SmertiError
from spacy_smerti.files import NO_TEXT
from spacy_smerti.training.reader import make_reader
from spacy_smerti.training.sources import BAD_STARS, read_records


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def shard(*texts_and_cats):
    docs = [spacy.blank("en")(text) for text, _ in texts_and_cats]
    for doc, (_, cats) in zip(docs, texts_and_cats, strict=True):
        doc.cats = cats
    return DocBin(docs=docs).to_bytes()


def read(path, **options):
    return [record.problem or (record.text, record.label) for record in read_records(path, **options)]


FILES = {
    "a.csv": b'Text,Stars\n"Good,\nhot soup",5\nCold tea,2\n',
    "a.jsonl": lines({"text": "Good, hot soup", "label": "Positive"}, {"text": "Cold tea", "label": "negative"}),
    "a.spacy": shard(("Good, hot soup", {"POSITIVE": 1, "NEGATIVE": 0}), ("Cold tea", {"POSITIVE": 0, "NEGATIVE": 1})),
    "a.txt": b"Good, hot soup\n\nCold tea\n",
}


@pytest.mark.parametrize("gzipped", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_texts(tmp_path, name, gzipped):
    path = tmp_path / (name + ".gz" * gzipped)
    path.write_bytes(gzip.compress(FILES[name]) if gzipped else FILES[name])
    sentiments = [None, None] if name == "a.txt" else ["positive", "negative"]
    assert read(path) == list(zip(["Good, hot soup", "Cold tea"], sentiments, strict=True))


def test_shards_are_opened_one_at_a_time(tmp_path):
    (tmp_path / "1.spacy").write_bytes(shard(("First", {})))
    (tmp_path / "2.spacy").write_bytes(b"not yet written")
    records = read_records(tmp_path)
    assert next(records).text == "First"
    (tmp_path / "2.spacy").write_bytes(shard(("Second", {})))
    assert [record.text for record in records] == ["Second"]


@pytest.mark.parametrize(
    ("missing", "present", "expected"),
    [
        pytest.param(
            {"asin": "1", "reviewText": "", "overall": 5.0, "summary": "Nice"},
            {"asin": "1", "reviewText": "A 2&#34; blade.  Sharp.", "overall": 4.0, "summary": "Nice"},
            ('A 2" blade. Sharp.', "positive"),
            id="amazon-2014",
        ),
        pytest.param(
            {"overall": 5.0, "asin": "1", "summary": "Five Stars"},
            {"overall": 3.0, "asin": "1", "reviewText": "It works.", "summary": "Three Stars"},
            ("It works.", "neutral"),
            id="amazon-2018",
        ),
        pytest.param(
            {"rating": 5.0, "title": "Wow", "text": "[[VIDEOID:0a1b]] ", "asin": "1"},
            {"rating": 1.0, "title": "No", "text": "It broke.<br /><br />Avoid.", "asin": "1"},
            ("It broke. Avoid.", "negative"),
            id="amazon-2023",
        ),
        pytest.param(
            {"review_id": "1", "stars": 4.0, "text": None},
            {"review_id": "2", "stars": 2.0, "useful": 5, "text": "Slow.\n\nR&amp;B too loud."},
            ("Slow. R&amp;B too loud.", "negative"),
            id="yelp",
        ),
        pytest.param(
            {"category": "CRIME", "headline": "", "short_description": "Not a headline."},
            {"category": "SPORTS", "headline": "Home Team Wins", "short_description": "At last."},
            ("Home Team Wins", None),
            id="news-category",
        ),
    ],
)
def test_a_dump_is_read_as_it_is(tmp_path, missing, present, expected):
    path = tmp_path / "dump.json.gz"
    path.write_bytes(gzip.compress(lines(missing, present)))
    assert read(path) == [NO_TEXT, expected]


def test_labels_that_are_no_sentiment_are_not_taken_for_one(tmp_path):
    path = tmp_path / "a.jsonl"
    rows = [{"label": 1}, {"label": "billing"}, {"stars": 9}, {"stars": "many"}, {"stars": "3,5"}, {"stars": ""}]
    path.write_bytes(lines(*({"text": "a", **row} for row in rows)))
    assert read(path) == [("a", None), ("a", None), BAD_STARS, BAD_STARS, ("a", "positive"), ("a", None)]


def test_fields_can_be_named(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text,body,score\nno,Fine tea,3\n")
    assert read(path, text_field="body", label_field="score") == [("Fine tea", "neutral")]


def test_the_reader_limits_and_shuffles_anew_each_epoch(tmp_path):
    texts, nlp = [f"text {number}" for number in range(50)], spacy.blank("en")
    (tmp_path / "a.txt").write_text("\n".join(texts))
    assert [example.text for example in make_reader(tmp_path / "a.txt", limit=3)(nlp)] == texts[:3]
    corpus = make_reader(tmp_path / "a.txt", shuffle=30)
    first, second = ([example.text for example in corpus(nlp)] for _ in range(2))
    assert first != second and sorted(first) == sorted(second) == sorted(texts)


def test_the_reader_refuses_a_corpus_with_no_text(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(lines({"body": "Fine tea"}))
    with pytest.raises(SmertiError, match="no usable text"):
        list(make_reader(tmp_path / "a.jsonl").texts())
    with pytest.raises(SmertiError, match="--paths"):
        list(make_reader(None).texts())


@pytest.mark.parametrize("mark", ["NaN", "NA", "#N/A"])
def test_stars_that_are_marked_as_missing_are_as_an_empty_cell(tmp_path, mark):
    (tmp_path / "in.csv").write_text(f"text,stars,label\nGood.,{mark},positive\nPlain.,{mark},\n")
    assert [(each.label, each.problem) for each in read_records(tmp_path / "in.csv")] == [
        ("positive", None),
        (None, None),
    ]
