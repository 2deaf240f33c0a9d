import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import DocBin, Span
from spacy.training import Example
from spacy.util import registry

from spacy_smerti.cli import main
from spacy_smerti.files import read_docs
from spacy_smerti.jobs.driver import Driver

blank = spacy.blank("en")


@pytest.fixture
def versions(tiny_pipeline, tmp_path):
    """The new gold Docs for each of a corpus's, from the augmenter that a config names."""

    def run(docs, **settings):
        DocBin(docs=docs).to_disk(corpus := tmp_path / "in.spacy")
        block = {"@augmenters": "spacy-smerti.SpanAugmenter.v1", "corpus": str(corpus), "pipeline": str(tiny_pipeline)}
        augmenter = registry.resolve({"block": block | {"preset": "fast", "min_score": 0} | settings})["block"]
        return [[new.reference for new in augmenter(blank, Example(blank(doc.text), doc))][1:] for doc in docs]

    return run


def test_it_gives_the_commands_versions_in_any_order_and_makes_each_once(
    versions, labelled, marked, tiny_pipeline, tmp_path, monkeypatch
):
    docs = [labelled(f"We flew to [{city}|GPE].") for city in ("Rome", "Oslo", "Lima", "Bern", "New Delhi")]
    first = [marked(doc) for own in versions(docs, n_variants=2, seed=3) for doc in own]
    options = ["--pipeline", tiny_pipeline, "--preset", "fast", "--min-score", 0, "--n-variants", 2, "--seed", 3]
    assert main(["augment", *map(str, [tmp_path / "in.spacy", tmp_path / "out.spacy", *options])]) == 0
    assert first == [marked(doc) for index, doc in enumerate(read_docs(tmp_path / "out.spacy")) if index % 3]
    assert first != [marked(doc) for own in versions(docs, n_variants=2, seed=4) for doc in own]
    monkeypatch.delattr(Driver, "_run")
    assert first == [marked(doc) for own in versions(docs[::-1], n_variants=2, seed=3)[::-1] for doc in own]


def test_spans_are_replaced_and_those_around_them_kept(versions):
    docs = [blank(f"The {dish} was good.") for dish in ("pizza", "ice cream")]
    for doc in docs:
        doc.spans["sc"] = [Span(doc, 1, len(doc) - 3, "DISH"), Span(doc, 0, len(doc) - 1, "PRAISE")]
    (version,), _ = versions(docs)
    assert [(span.text, span.label_) for span in version.spans["sc"]] == [
        ("ice cream", "DISH"),
        ("The ice cream was good", "PRAISE"),
    ]


def test_a_corpus_entity_stays_within_its_category(versions, labelled):
    names = {"Pele": "sport", "Messi": "sport", "Bach": "music", "Verdi": "music"}
    docs = [labelled(f"I admire [{name}|PERSON].") for name in names]
    for doc, topic in zip(docs, names.values(), strict=True):
        doc.cats = {name: float(name == topic) for name in ("sport", "music")}
    made = versions(docs, n_variants=3)
    assert [[doc.ents[0].text for doc in own] for own in made] == [["Messi"], ["Pele"], ["Verdi"], ["Bach"]]
    assert [own[0].cats for own in made] == [doc.cats for doc in docs]


def test_spacy_train_learns_the_entities_of_a_file(labelled, tiny_pipeline, tmp_path):
    DocBin(docs=[labelled("We flew to [Rome|GPE] today.")]).to_disk(corpus := tmp_path / "in.spacy")
    (entities := tmp_path / "entities.jsonl").write_text('{"entity": "New Delhi", "label": "GPE"}')
    config = init_config(lang="en", pipeline=["ner"], optimize="efficiency")
    config["components"]["tok2vec"]["model"]["encode"].update(width=32, depth=1)
    config["training"].update(max_steps=30, eval_frequency=30)
    config["training"]["optimizer"]["learn_rate"] = 0.01
    config["corpora"]["train"]["augmenter"] = {
        "@augmenters": "spacy-smerti.SpanAugmenter.v1",
        "corpus": "${paths.train}",
        "entities_file": str(entities),
        "pipeline": str(tiny_pipeline),
    }
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path / "out", overrides={"paths.train": str(corpus), "paths.dev": str(corpus)})
    trained = spacy.load(tmp_path / "out" / "model-last")
    assert [ent.text for ent in trained("We flew to New Delhi today.").ents] == ["New Delhi"]
