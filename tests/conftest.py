import copy
import os
import re
import string

import pytest
import spacy


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="also run the tests that need a CUDA GPU and CuPy")


def pytest_configure(config):
    # Each worker has a core, and inherits this.
    if config.getoption("numprocesses"):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        # Tests that share costly fixtures stay with one worker: those of a file, and all those of the releases.
        group = "release" if item.path.parent.name == "release" else f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
        if item.get_closest_marker("gpu") and not config.getoption("--gpu"):
            item.add_marker(pytest.mark.skip(reason="needs --gpu"))


@pytest.fixture(scope="session")
def nlp():
    """The real default pipeline. Shared, so tests don't alter it."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti")
    return nlp


@pytest.fixture(scope="session")
def exchange_all(nlp):
    """Run rows of `text`, `entity` and optionally `instead_of` and `mask_rate` through a pipeline."""

    def run(rows, pipeline=nlp, **settings):
        docs = [pipeline.make_doc(row["text"]) for row in rows]
        for doc, row in zip(docs, rows, strict=True):
            doc._.replacement_entity = row["entity"]
            doc._.instead_of = row.get("instead_of")
            doc._.mask_rate = row.get("mask_rate")
        return list(pipeline.pipe(docs, component_cfg={"smerti": settings}))

    return run


@pytest.fixture(scope="session")
def exchange(nlp, exchange_all):
    def run(text, entity, instead_of=None, pipeline=nlp, **settings):
        return exchange_all([{"text": text, "entity": entity, "instead_of": instead_of}], pipeline, **settings)[0]

    return run


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A folder with a random BERT of a few thousand words, which serves as encoder and as masked LM."""
    import torch
    import wordfreq
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    characters = string.ascii_lowercase + string.digits
    words = [word for word in wordfreq.top_n_list("en", 4000) if word.isalpha()]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *string.punctuation, *words]
    pieces = list(dict.fromkeys(pieces + [f"##{character}" for character in characters]))
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.1,
    )
    folder = tmp_path_factory.mktemp("tiny_model")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertForMaskedLM(config).save_pretrained(folder)
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_causal_lm(tiny_model, tmp_path_factory):
    """A folder with a random Llama that has the tiny BERT's words."""
    import torch
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

    tokenizer = AutoTokenizer.from_pretrained(tiny_model)
    shape = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, initializer_range=0.1, **shape)
    folder = tmp_path_factory.mktemp("tiny_causal_lm")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_config(tiny_model, tiny_causal_lm):
    causal_lm = {"@architectures": "spacy-smerti.CausalLM.v1", "name": str(tiny_causal_lm)}
    masked_lm = {"@architectures": "spacy-smerti.MaskedLM.v1", "name": str(tiny_model)}
    return {
        "encoder": {"@architectures": "spacy-smerti.SentenceEncoder.v1", "name": str(tiny_model)},
        "language_model": masked_lm,
        "model": copy.deepcopy(masked_lm),
        "writer": causal_lm,
        "judge": copy.deepcopy(causal_lm),
        # Random weights give no score that means anything.
        "min_score": 0,
    }


@pytest.fixture(scope="session")
def tiny_nlp(tiny_config):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config=tiny_config)
    return nlp


@pytest.fixture(scope="session")
def tiny_pipeline(tiny_nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny_pipeline")
    tiny_nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def labelled():
    """A gold Doc from a text such as "I saw [Paris|GPE]."."""
    blank = spacy.blank("en")

    def make(markup):
        text, spans = "", []
        for before, words, label in re.findall(r"([^[]*)(?:\[(.*?)\|(\w+)\])?", markup):
            spans += [(len(text + before), len(text + before + words), label)] if label else []
            text += before + words
        doc = blank(text)
        doc.ents = [doc.char_span(*span) for span in spans]
        return doc

    return make


@pytest.fixture(scope="session")
def marked():
    """The reverse of `labelled`."""

    def mark(doc):
        text = doc.text
        for ent in reversed(doc.ents):
            text = f"{text[: ent.start_char]}[{ent.text}|{ent.label_}]{text[ent.end_char :]}"
        return text

    return mark
