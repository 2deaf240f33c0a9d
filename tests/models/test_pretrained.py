"""Finding weights without the hub, and saving them for others to read."""

import inspect
import os
import re
import shutil
import socket

import numpy
import pytest
import spacy
from huggingface_hub import constants
from transformers import AutoTokenizer, BertForSequenceClassification

from spacy_smerti.evaluation import judges
from spacy_smerti.models import architectures, pretrained, space
from spacy_smerti.models.classifier import ClassifierWeights
from spacy_smerti.models.encoder import SentenceEncoder
from spacy_smerti.models.pretrained import PretrainedShim
from spacy_smerti.models.space import WordSpace
from spacy_smerti.pipeline import defaults

NAME = "tests/classifier"


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    """An empty cache of the hub's models. Gives the attempts to reach any host, none of which gets through."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        pytest.fail("The hub was asked.")

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    return attempts


@pytest.fixture
def cached(hub_cache, tiny_model, tmp_path):
    """Puts a classifier in the cache. Like the default one, it has no tokenizer.json."""

    def put(**saving):
        repository = tmp_path / "hub/models--tests--classifier"
        folder = repository / "snapshots" / ("0" * 40)
        BertForSequenceClassification.from_pretrained(tiny_model).save_pretrained(folder, **saving)
        vocabulary = AutoTokenizer.from_pretrained(tiny_model).get_vocab()
        (folder / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
        (repository / "refs").mkdir()
        (repository / "refs/main").write_text(folder.name)
        return folder

    return put


@pytest.mark.parametrize("saving", [{}, {"max_shard_size": "100KB"}])
def test_a_cached_model_loads_with_no_request(cached, hub_cache, saving):
    folder = cached(**saving)
    assert PretrainedShim(NAME, ClassifierWeights).weights.classify(["good"]).shape == (1, 2)
    assert not hub_cache
    min(folder.glob("*.safetensors")).unlink()
    assert not PretrainedShim(NAME, ClassifierWeights).is_at_hand


def test_every_default_model_is_pinned():
    sources = "".join(map(inspect.getsource, (architectures, defaults, judges)))
    assert set(re.findall(r'"([\w-]+/[\w.-]+)"', sources)) == pretrained.REVISIONS.keys()


def test_a_pinned_model_loads_with_no_request_though_a_later_revision_is_cached(cached, hub_cache, monkeypatch):
    later = cached()
    pinned = shutil.copytree(later, later.with_name("1" * 40))
    monkeypatch.setitem(pretrained.REVISIONS, NAME, pinned.name)
    assert PretrainedShim(NAME, ClassifierWeights).weights.network.name_or_path == str(pinned)
    assert not hub_cache


def test_with_no_network_another_cached_revision_stands_in(cached, hub_cache, monkeypatch, caplog):
    folder = cached()
    monkeypatch.setitem(pretrained.REVISIONS, NAME, "1" * 40)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert PretrainedShim(NAME, ClassifierWeights).weights.network.name_or_path == str(folder)
    assert "another is tried" in caplog.text


@pytest.mark.filterwarnings("ignore:.*no tagger")
def test_a_saved_rewriter_loads_with_an_empty_cache_and_no_request(cached, hub_cache, tiny_model, tmp_path):
    cached()
    nlp = spacy.blank("en")
    model = {"classifier": NAME, "language_model": str(tiny_model)}
    nlp.add_pipe("attribute_rewriter", config={"target": "label_0", "preset": "fast", "model": model})
    nlp.to_disk(tmp_path / "saved")
    expected = nlp("It was good.")._.rewrite
    shutil.rmtree(tmp_path / "hub")
    rewrite = spacy.load(tmp_path / "saved")("It was good.")._.rewrite
    assert (rewrite.status, rewrite.text) == (expected.status, expected.text)
    assert not hub_cache


@pytest.fixture
def few_words(monkeypatch):
    monkeypatch.setattr(space, "common_words", lambda: ["pizza", "soup"])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("umask", [0o022, 0o027])
def test_saved_weights_and_word_vectors_have_the_umasks_mode(tiny_model, tmp_path, monkeypatch, few_words, umask):
    monkeypatch.setenv("SMERTI_CACHE", str(tmp_path / "cache"))
    encoder, usual = SentenceEncoder(str(tiny_model)), os.umask(umask)
    try:
        encoder.to_disk(tmp_path / "saved")
        WordSpace(encoder.load())
    finally:
        os.umask(usual)
    files = list(tmp_path.glob("*/*"))
    assert {".safetensors", ".npz"} <= {file.suffix for file in files}
    assert {file.stat().st_mode & 0o777 for file in files} == {0o666 & ~umask}


def test_a_failed_write_of_word_vectors_leaves_no_draft(tiny_model, tmp_path, monkeypatch, few_words, caplog):
    def fill_the_disk(file, **_):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setenv("SMERTI_CACHE", str(tmp_path))
    monkeypatch.setattr(numpy, "savez", fill_the_disk)
    assert WordSpace(SentenceEncoder(str(tiny_model)).load()).words == ["pizza", "soup"]
    assert "No space left" in caplog.text
    assert not list(tmp_path.iterdir())
