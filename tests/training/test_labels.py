import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_smerti import SmertiError
from spacy_smerti.training.labels import BAD_LABEL, MAX_LABELS, NO_LABEL, SEVERAL_LABELS, read_labelled
from spacy_smerti.training.reader import make_labelled_reader
from spacy_smerti.training.sources import BAD_STARS


@pytest.fixture
def write(tmp_path):
    def write(rows):
        path = tmp_path / "a.jsonl"
        path.write_text("".join(json.dumps({"text": f"text {i}", **row}) + "\n" for i, row in enumerate(rows)))
        return path

    return write


def read(path, **options):
    return [record.problem or record.label for record in read_labelled(path, **options)]


def test_a_label_has_one_spelling(write):
    spellings = {
        "past": ["Past", " PAST ", "ｐａｓｔ"],
        "very formal": ["very  formal"],
        "0": [0],
        "1": [1, 1.0, "1,00"],
        "01": ["01"],
        "true": [True],
        NO_LABEL: [" ", None, float("nan"), "NaN", "#N/A", "#DIV/0!"],
        BAD_LABEL: [["past"]],
    }
    found = read(write({"label": value} for values in spellings.values() for value in values))
    assert found == [label for label, values in spellings.items() for _ in values]


def test_stars_are_sentiments_and_other_numbers_are_labels(write):
    path = write({"Stars": stars, "grade": stars} for stars in (1, 3, "4,5", 9))
    assert read(path) == ["negative", "neutral", "positive", BAD_STARS]
    assert read(path, label_field="grade") == ["1", "3", "4,5", "9"]


def test_one_field_labels_the_whole_file(write):
    assert read(write([{"label": "past", "stars": 5}, {"stars": 5}])) == ["past", NO_LABEL]


def test_a_docs_highest_category_is_its_label(tmp_path):
    cases = [
        ({"PAST": 0.9, "PRESENT": 0.1}, "past"),
        ({"FORMAL": 0.0}, "not formal"),
        ({"PAST": 0.0, "PRESENT": 0.0}, NO_LABEL),
        ({}, NO_LABEL),
        ({"PAST": 1.0, "PRESENT": 1.0}, SEVERAL_LABELS),
    ]
    docs = list(spacy.blank("en").pipe(["A text"] * len(cases)))
    for doc, (cats, _) in zip(docs, cases, strict=True):
        doc.cats = cats
    DocBin(docs=docs).to_disk(tmp_path / "a.spacy")
    assert read(tmp_path / "a.spacy") == [label for _, label in cases]


def test_a_field_that_is_no_attribute_is_refused(write):
    with pytest.raises(SmertiError, match=f"more than {MAX_LABELS} values"):
        read(write({"label": number} for number in range(MAX_LABELS + 1)))
    with pytest.raises(SmertiError, match="the rows have: 'text', 'tense'"):
        read(write([{"tense": "past"}]))


def test_the_reader_gives_labelled_examples_and_skips_the_rest(write):
    path = write([{"tense": "past"}, {}, {"tense": "present"}, {"tense": "past"}])
    corpus = make_labelled_reader(path, limit=2, label_field="tense")
    assert list(corpus.labelled()) == [("text 0", "past"), ("text 2", "present")]
    examples = [(each.text, each.reference.cats, each.predicted.cats) for each in corpus(spacy.blank("en"))]
    assert examples == [("text 0", {"past": 1.0}, {}), ("text 2", {"present": 1.0}, {})]
