import json
import math
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import load_config, registry
from thinc.api import Adam, fix_random_seed

from spacy_smerti.core.edits import splice
from spacy_smerti.models.protocol import Cloze
from spacy_smerti.pipeline.infilling import SCORE_WEIGHTS

ROOT = Path(__file__).parents[2]
TEXTS = ["the pizza had fresh cheese", "our hotel lost my key", "this book has long chapter names"]
SHAPE = {"width": 32, "encoder_depth": 1, "decoder_depth": 1}
MODELS = {
    "masked_lm": None,
    "transformer": {
        "@architectures": "spacy-smerti.Transformer.v1",
        **SHAPE,
        "feed_forward": 64,
        "heads": 4,
        "relative_positions": True,
        "label_smoothing": 0.0,
    },
    "rnn": {"@architectures": "spacy-smerti.RNN.v1", **SHAPE, "decoder_rate": 1.0},
}


def make_pipeline(tiny_config, kind, factory="smerti"):
    nlp = spacy.blank("en")
    config = {**tiny_config, "model": MODELS[kind] or tiny_config["model"]}
    if factory == "infiller":
        nlp.add_pipe("entity_replacer", config={key: config[key] for key in ("encoder", "language_model", "judge")})
        del config["language_model"]
    nlp.add_pipe(factory, config=config)
    examples = [Example.from_dict(nlp.make_doc(text), {}) for text in TEXTS]
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    return nlp, examples


def overfit(nlp, examples):
    optimizer = Adam(0.01)
    # The masked LM's output layer is frozen, so it takes this long to grow sure of its words.
    for _ in range(250):
        nlp.update(examples * 4, sgd=optimizer)
    return nlp


@pytest.fixture(scope="module", params=MODELS)
def trained(request, tiny_config):
    nlp, examples = make_pipeline(tiny_config, request.param)
    before = nlp.get_pipe("smerti").score(examples)
    return overfit(nlp, examples), examples, before


def rewrite(nlp, texts, entity="soup"):
    docs = [nlp.make_doc(text) for text in texts]
    for doc in docs:
        doc._.replacement_entity = entity
    settings = {"preset": "paper", "mask_rate": 0.8, "similarity_threshold": -1.0}
    return list(nlp.pipe(docs, component_cfg={"smerti": settings}))


@pytest.mark.filterwarnings("ignore:.*(no tagger|no replacement entity)")
def test_overfits_saves_reloads_and_gives_the_same_output(trained, tmp_path):
    nlp, examples, before = trained
    scores = nlp.evaluate(examples)
    assert scores["infill_acc"] == 1 > before["infill_acc"]
    assert scores["infill_prob"] > 0.5 > before["infill_prob"]
    outputs = rewrite(nlp, TEXTS)
    assert any(edit.kind == "fill" for doc in outputs for edit in doc._.exchange.edits)

    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    clozes = [Cloze(["the pizza had ", " cheese"], [[]])]
    for copy in (spacy.load(tmp_path), from_bytes):
        assert [doc._.replaced for doc in rewrite(copy, TEXTS)] == [doc._.replaced for doc in outputs]
        guesses = copy.get_pipe("smerti").model.guess(clozes)[0][0]
        assert next(iter(guesses)) == "fresh"
        assert guesses == pytest.approx(nlp.get_pipe("smerti").model.guess(clozes)[0][0], abs=1e-4)


@pytest.mark.filterwarnings("ignore:.*no tagger")
def test_a_trained_infiller_keeps_the_promises(trained):
    nlp = trained[0]
    cases = (ROOT / "tests/cases/integrity.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(case)["text"] for case in cases] + ["The pizza had a crisp crust. " * 100]
    docs = rewrite(nlp, texts)
    assert sum(edit.kind == "fill" for doc in docs for edit in doc._.exchange.edits) > 10
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    for text, doc, copy in zip(
        texts, docs, DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab), strict=True
    ):
        exchange = doc._.exchange
        assert doc.text == text and exchange.status != "error"
        assert splice(text, exchange.edits) == doc._.replaced == rewrite(nlp, [text])[0]._.replaced
        assert copy._.replaced == doc._.replaced
        assert exchange.status != "ok" or "soup" in doc._.replaced.lower()
        assert all(edit.text.replace(" ", "").isalpha() for edit in exchange.edits if edit.kind == "fill")


@pytest.mark.filterwarnings("ignore:.*no tagger")
def test_the_infiller_pipe_trains_and_fills_a_gap_with_several_words(tiny_config):
    nlp = overfit(*make_pipeline(tiny_config, "transformer", "infiller"))
    doc = nlp.make_doc("The pizza had  stuff")
    doc._.replacement_entity, doc._.instead_of = "pizza", "pizza"
    doc = nlp.get_pipe("entity_replacer")(doc)
    doc._.exchange = replace(doc._.exchange, gaps=[(15, 20)])
    assert nlp.get_pipe("infiller")(doc, preset="paper")._.replaced == "The pizza had  fresh cheese"


def test_masks_are_new_in_each_update_and_fixed_in_scoring(tiny_config, monkeypatch):
    nlp, examples = make_pipeline(tiny_config, "rnn")
    pipe, seen = nlp.get_pipe("smerti"), set()
    monkeypatch.setattr(pipe.model, "learn", lambda exercises, drop: seen.add(repr(exercises)) or 1.0)
    for _ in range(5):
        assert nlp.update(examples) == {"smerti": 1.0}
    assert len(seen) == 5
    assert pipe.score(examples) == pytest.approx(pipe.score(examples[::-1]))
    assert pipe.score(examples).keys() == SCORE_WEIGHTS.keys()


def test_texts_with_no_word_teach_and_score_nothing(tiny_config):
    nlp, _ = make_pipeline(tiny_config, "rnn")
    empty = [Example.from_dict(nlp.make_doc(text), {}) for text in ("", "?!")]
    assert nlp.update(empty) == {"smerti": 0.0}
    assert nlp.get_pipe("smerti").score(empty) == {"infill_prob": None, "infill_acc": None}


@pytest.mark.parametrize(("name", "millions"), [("transformer_paper", 44), ("rnn_paper", 11)])
def test_a_paper_size_config_builds_and_takes_a_step(tiny_config, name, millions):
    config = load_config(ROOT / f"configs/{name}.cfg", interpolate=True)
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("smerti", config={**tiny_config, "model": config["components"]["smerti"]["model"]})
    examples = [Example.from_dict(nlp.make_doc(text), {}) for text in TEXTS]
    nlp.initialize(lambda: examples)
    assert sum(weight.numel() for weight in pipe.model._network.parameters()) // 10**6 == millions
    optimizer = registry.resolve({"optimizer": config["training"]["optimizer"]})["optimizer"]
    before = pipe.score(examples)
    assert 0 < nlp.update(examples, sgd=optimizer, drop=config["training"]["dropout"])["smerti"] < math.inf
    assert pipe.score(examples) != before
