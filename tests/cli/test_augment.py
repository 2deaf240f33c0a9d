import json
import re

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Corpus

from spacy_smerti import SmertiError
from spacy_smerti.cli import main
from spacy_smerti.files import read_docs
from spacy_smerti.jobs import batches
from spacy_smerti.jobs.driver import Driver
from spacy_smerti.tasks.swaps.swap_score import SwapJudge

TRIPS = [
    "[Ann Lee|PERSON] flew to [Paris|GPE] on [Monday|DATE].",
    "[Bo Diaz|PERSON] left [New Delhi|GPE] in [1999|DATE].",
    "By [Friday|DATE] the shop in [Lima|GPE] was shut, as in [2004|DATE].",
    "Nothing is labelled here.",
]


@pytest.fixture
def command():
    return "augment"


@pytest.fixture
def augment(smerti, tiny_pipeline, labelled):
    def run(*options, texts=TRIPS, output="out.spacy"):
        DocBin(docs=map(labelled, texts)).to_disk("in.spacy")
        return smerti("in.spacy", output, "--pipeline", tiny_pipeline, "--preset", "fast", "--min-score", 0, *options)

    return run


def columns(doc):
    return doc.user_data["spacy_smerti.row"]["columns"]


def test_spacy_train_reads_each_original_and_then_its_versions(augment, marked, tmp_path):
    run = augment("--n-variants", 3, "--html", "page.html")
    assert run.code == 0 and "Rows read: 4. Results: 6 ok, 4 original." in run.err
    docs = [example.reference for example in Corpus("out.spacy")(spacy.blank("en"))]
    assert [marked(doc) for doc in docs if columns(doc)["status"] == "original"] == TRIPS
    assert [columns(doc)["source_row"] for doc in docs] == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4]
    assert {marked(doc) for doc in docs[1:3]} == {
        f"[Bo Diaz|PERSON] flew to [{city}|GPE] on [Friday|DATE]." for city in ("New Delhi", "Lima")
    }
    assert all(token.ent_iob_ for doc in docs for token in doc)
    page = (tmp_path / "page.html").read_text()
    assert page.count("<article") == len(docs) and "<del>Monday</del><ins>Friday</ins>" in page

    name = re.search(r'"name":"(\w+)"', page)[1]
    decision = {"row": 2, "decision": "keep", "text": docs[1].text.replace("Friday", "Sunday"), "job": name}
    (tmp_path / "decisions.jsonl").write_text(json.dumps(decision))
    assert main(["keep", "out.spacy", "--decisions", "decisions.jsonl", "--output", "kept.spacy"]) == 0
    [kept] = Corpus("kept.spacy")(spacy.blank("en"))
    assert marked(kept.reference) == marked(docs[1]).replace("Friday", "Sunday")


def test_a_determiner_of_the_entitys_own_stays_inside_its_label(augment, marked):
    texts = ["Play [The Swan|FILM] near [your old school|PLACE].", "Play [The Taking|FILM] near [your house|PLACE]."]
    assert augment(texts=texts).code == 0
    assert [marked(doc) for doc in read_docs("out.spacy")] == [*texts, *texts[::-1]]


def test_an_original_keeps_its_parse(augment, smerti, tiny_nlp, tiny_pipeline):
    docs = list(tiny_nlp.pipe(["I flew to Paris.", "We love Berlin."], disable=["smerti"]))
    DocBin(docs=docs).to_disk("in.spacy")
    assert smerti("in.spacy", "shards/", "--pipeline", tiny_pipeline, "--preset", "fast", "--min-score", 0).code == 0
    first, version, *_ = read_docs("shards")
    assert first.to_json() == docs[0].to_json()
    assert version.text == "I flew to Berlin." and not version.has_annotation("DEP")


def test_entities_from_a_file_bring_their_pronouns(augment, marked, tmp_path):
    (tmp_path / "names.csv").write_text("Entity;Label;Pronouns\nGreta Voss;PERSON;She\nOslo;CITY;\n")
    text = "[Dale Miller|PERSON] said he left [Lima|GPE]. [Miller|PERSON] was tired."
    run = augment("--entities-file", "names.csv", texts=[text])
    assert "The entities labelled CITY are not used" in run.err
    _, version = read_docs("out.spacy")
    assert marked(version) == "[Greta Voss|PERSON] said she left [Lima|GPE]. [Voss|PERSON] was tired."


def test_versions_under_the_least_score_are_counted_and_not_written(smerti, labelled, tiny_pipeline, monkeypatch):
    def score(self, requests, candidates, models):
        return [
            [0.49 if "Ann" in r.text.string else 0.5] * len(own) for r, own in zip(requests, candidates, strict=True)
        ]

    monkeypatch.setattr(SwapJudge, "score", score)
    DocBin(docs=map(labelled, TRIPS)).to_disk("in.spacy")
    run = smerti("in.spacy", "out.spacy", "--pipeline", tiny_pipeline)
    assert "4 original, 2 ok, 1 dropped as no_fit" in run.err
    assert [columns(doc)["smerti_score"] for doc in read_docs("out.spacy")] == [None, None, 0.5, None, 0.5, None]


def test_resuming_and_workers_give_the_same_versions(augment, marked, monkeypatch):
    def written():
        return [marked(doc) for doc in read_docs("out.spacy")]

    monkeypatch.setattr(batches, "BATCH_ORDERS", 2)
    assert augment("--workers", 2).code == 0
    unbroken, seen, run = written(), [], Driver._run

    def failing(self, orders):
        seen.extend(order.text for order in orders)
        if len(seen) == 3:
            raise SmertiError("The device failed.")
        return run(self, orders)

    monkeypatch.setattr(Driver, "_run", failing)
    assert augment().code == 1
    assert "differs in: seed" in augment("--resume", "--seed", 1).err
    assert "differs in: entities" in augment("--resume", texts=[*TRIPS, "[Oslo|GPE]"]).err
    assert augment("--resume").code == 0
    assert written() == unbroken and len(unbroken) == 7 and len(seen) == 4


@pytest.mark.parametrize(
    ("options", "entities", "message"),
    [
        (["--share", 0], None, "share is 0.0"),
        (["--n-variants", 0], None, "n_variants is 0"),
        (["--min-score", 2], None, "min_score is 2"),
        (["--entities-file", "missing.csv"], None, "Can't read missing.csv"),
        ([], "entity,label\nOslo,gpe\n", "no entity with a label of the corpus. .* DATE, GPE, PERSON"),
        ([], "entity,label\nOslo,GPE\nRome,\n", "line 3: the entity or its label is missing"),
        ([], "entity,label\nOslo,GPE\n#N/A,GPE\n", "line 3: the entity or its label is missing"),
        (["--pipeline", "blank:de"], None, "Only English .* is 'de'"),
        ([], "entity\nOslo\n", "line 2: the entity or its label is missing"),
        ([], "entity,label,pronouns\nIda,PERSON,xe\n", "line 2: .*'xe'"),
        ([], f"entity,label\n{'x' * 201},GPE\n", "line 2: .*at most 200"),
    ],
)
def test_bad_options_are_explained(augment, tmp_path, options, entities, message):
    if entities:
        (tmp_path / "entities.csv").write_text(entities)
    run = augment(*options, *(["--entities-file", "entities.csv"] if entities else []))
    assert run.code == 1 and re.search(message, run.err), run.err
    assert not list(tmp_path.glob("out*"))


def test_bad_files_are_explained(augment, smerti, tmp_path):
    assert "has no labelled entity or span" in augment(texts=["Plain."]).err
    assert "End OUT in .spacy" in augment(output="out.csv").err
    assert "an input of this job" in augment(output="in.spacy").err
    assert "can't be a pipe" in smerti("-", "out.spacy").err
    (tmp_path / "in.csv").write_text("text\nHello\n")
    assert "there are no labels" in smerti("in.csv", "out.spacy").err


def test_a_title_agrees_with_the_new_name_and_no_shouting_enters_prose(augment, marked):
    texts = ["Mr. [John Cole|PERSON] lost his keys in [Lima|GPE].", "[MARY JONES|PERSON] FLIES HOME TO [BERLIN|GPE]"]
    assert augment(texts=texts).code == 0
    assert list(map(marked, read_docs("out.spacy")))[1::2] == [
        "Ms. [Mary Jones|PERSON] lost her keys in [Berlin|GPE].",
        "[JOHN COLE|PERSON] FLIES HOME TO [LIMA|GPE]",
    ]
