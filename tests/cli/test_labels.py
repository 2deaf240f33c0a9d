"""The labels that go with a job's new texts, with an engine and a judge that need no causal LM."""

import csv
import io
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_smerti import Candidate, Edit, Rewrite, SmertiError
from spacy_smerti.cli import main
from spacy_smerti.files import read_docs
from spacy_smerti.jobs import loading
from spacy_smerti.jobs.finished import FinishedJob

TURNED, DOUBTED, FACT = "Bad soup in Paris.", "Bad luck, maybe.", "We went on Tuesday."


class Praising:
    """Turns "Bad" to "Good", and doubts a text that says "maybe"."""

    needs = ()

    def propose(self, requests, models):
        return [[Candidate([Edit(0, 3, "Good", "fill")])] * each.text.string.startswith("Bad") for each in requests]

    def score(self, requests, candidates, models):
        scores = [0.2 if "maybe" in each.text.string else 0.9 for each in requests]
        return [[score] * len(own) for score, own in zip(scores, candidates, strict=True)]


spacy.registry.misc.register("tests.Praising.v1", func=lambda: Praising())


@pytest.fixture
def command():
    return "rewrite"


@pytest.fixture(scope="module")
def toy():
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_rewriter", config={role: {"@misc": "tests.Praising.v1"} for role in ("engine", "judge")})
    return nlp


@pytest.fixture(autouse=True)
def loaded(toy, monkeypatch):
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: toy)


@pytest.fixture
def rewrite_docs(smerti, toy):
    """Runs texts with these categories from .spacy to .spacy, toward positive unless a flag says otherwise."""

    def run(cats, *flags, texts=(TURNED,), span=None):
        docs = list(map(toy.make_doc, texts))
        for doc in docs:
            doc.cats = cats
        docs[0].ents, docs[0].spans["sc"] = [Span(docs[0], 3, 4, "CITY")], [Span(docs[0], *span or (1, 2), "X")]
        DocBin(docs=docs).to_disk("in.spacy")
        to = [] if "--to" in flags else ["--to", "positive"]
        result = smerti("--input", "in.spacy", "--output", "out.spacy", *to, *flags)
        return result, [] if result.code else list(read_docs("out.spacy"))

    return run


@pytest.mark.parametrize("targets", [["positive"], ["positive", "past"]])
def test_only_a_text_that_has_the_target_is_labelled_with_it(smerti, targets):
    Path("in.csv").write_text(f'text,label\n{TURNED},negative\n"{DOUBTED}",negative\n{FACT},negative\n')
    result = smerti("--input", "in.csv", *(f"--to={target}" for target in targets))
    rows = [row for row in csv.DictReader(io.StringIO(result.out)) if row["smerti_target"] == "positive"]
    assert [(row["rewritten"], row["rewritten_to"], row["smerti_suggestion"]) for row in rows] == [
        ("Good soup in Paris.", "positive", ""),
        (DOUBTED, "", "Good luck, maybe."),
        (FACT, "", ""),
    ]


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.xlsx", "out.parquet"])
def test_a_new_column_gives_way_to_the_inputs_own_and_is_found_again(smerti, output):
    own = {"text": DOUBTED, "rewritten_to": "a", "smerti_target": "b", "smerti_suggestion": "c"}
    Path("in.jsonl").write_text(json.dumps(own))
    assert smerti("--input", "in.jsonl", "--output", output, "--to", "positive").code == 0
    [entry] = [row.entry for row in FinishedJob(output)]
    assert (entry.fields, entry.goal) == (own, "positive")
    assert (entry.added["smerti_suggestion_2"], entry.added["rewritten_to_2"]) == ("Good luck, maybe.", None)


@pytest.mark.parametrize(
    ("old", "flags", "new"),
    [
        ({"NEGATIVE": 1, "POSITIVE": 0, "FOOD": 1}, [], [0, 1, 1]),
        ({"neg": 1, "pos": 0}, [], [0, 1]),
        ({"__label__neg": 0, "sentiment_neutral": 1, "Sentiment: positive": 0}, [], [0, 0, 1]),
        ({"negative": 1}, [], [0]),
        ({"past": 1, "present": 0}, [], [1, 0]),
        ({"LABEL_0": 1, "LABEL_1": 0}, ["positive=LABEL_1"], [0, 1]),
        ({"0": 1, "1": 0}, ["Negative=0"], [0, 1]),
        ({"bad": 1, "good": 0}, ["positive=good", "negative=bad"], [0, 1]),
        ({"1": 0, "2": 1, "4": 0, "5": 0}, ["positive=5", "positive=4", "negative=1", "negative=2"], [0, 0, 0, 1]),
        ({"FOOD": 1, "pre-order": 0}, ["positive="], [1, 0]),
    ],
)
def test_categories_follow_the_rewrite(rewrite_docs, old, flags, new):
    _, [doc] = rewrite_docs(old, *(f"--cat={flag}" for flag in flags))
    assert (doc.text, doc.cats) == ("Good soup in Paris.", dict(zip(old, new, strict=True)))
    assert [(ent.text, ent.label_) for ent in doc.ents] == [("Paris", "CITY")]


@pytest.mark.parametrize(
    ("cats", "flags", "cause"),
    [
        ({"0": 1, "1": 0}, [], "--cat positive=NAME"),
        ({"LABEL_0": 1, "LABEL_1": 0}, ["--cat=positive=label_one"], "'LABEL_0', 'LABEL_1'"),
        ({"pos": 0, "bad": 1}, [], "'bad'"),
        ({"good": 0, "bad": 1}, ["--cat=positive=good"], "'bad'"),
        ({"not_positive": 1}, [], "'not_positive'"),
        ({}, ["--cat=happy=1"], "Choose one of: negative, positive"),
        ({}, ["--cat=LABEL_1"], "VALUE=NAME"),
        ({}, ["--to", "angry"], "negative, positive"),
    ],
)
def test_a_job_that_might_leave_a_category_wrong_is_refused_before_anything_loads(
    rewrite_docs, monkeypatch, cats, flags, cause
):
    monkeypatch.setattr(loading, "load_pipeline", lambda *_: pytest.fail("The pipeline was loaded."))
    result, _ = rewrite_docs(cats, *flags)
    assert result.code and cause in result.err and not Path("out.spacy").exists()


def test_to_doc_refuses_numbered_categories_until_one_is_named(toy):
    doc = toy.make_doc(TURNED)
    doc.cats = {"LABEL_0": 1.0, "LABEL_1": 0.0, "food": 1.0}
    result = Rewrite(doc, "ok", "positive", [Edit(0, 3, "Good", "fill")], ("negative", "positive"))
    with pytest.raises(SmertiError, match="to_doc\\(cats="):
        result.to_doc()
    assert result.to_doc(cats={"positive": "LABEL_1"}).cats == {"LABEL_0": 0.0, "LABEL_1": 1.0, "food": 1.0}
    assert result.to_doc(cats={"positive": ""}).cats == doc.cats


def test_spacy_output_has_only_new_texts_unless_all_are_asked_for(rewrite_docs):
    old, texts = {"pos": 0.0, "neg": 1.0}, (TURNED, DOUBTED, FACT)
    result, docs = rewrite_docs(old, texts=texts)
    assert [doc.text for doc in docs] == ["Good soup in Paris."]
    assert "left out of .spacy output: 2. --keep-unchanged" in result.err
    _, docs = rewrite_docs(old, "--keep-unchanged", texts=texts)
    assert [(doc.text, doc.cats["neg"]) for doc in docs] == [("Good soup in Paris.", 0), (DOUBTED, 1), (FACT, 1)]


def test_a_result_that_would_lose_a_span_is_not_used(rewrite_docs):
    result, docs = rewrite_docs({"neg": 1.0}, span=(0, 1))
    assert not docs and "1 bad_label" in result.err
    _, [doc] = rewrite_docs({"neg": 1.0}, "--keep-unchanged", span=(0, 1))
    assert (doc.text, doc.cats, [span.text for span in doc.spans["sc"]]) == (TURNED, {"neg": 1.0}, ["Bad"])


def test_a_bad_row_stays_out_of_spacy_output(smerti):
    Path("in.jsonl").write_text(f'{{"text": "{TURNED}"}}\n{{"text": "{TURNED}", "target": 7}}\nnot JSON\n')
    assert main(["rewrite", "--input", "in.jsonl", "--output", "out.spacy", "--to", "positive"]) == 0
    assert [doc.text for doc in read_docs("out.spacy")] == ["Good soup in Paris."] * 2
