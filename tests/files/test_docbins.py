import gzip

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_smerti import SmertiError
from spacy_smerti.files import read_docs, read_rows


def shard(*words):
    docs = [Doc(Vocab(), words=[word], spaces=[False], ents=["B-FOOD"]) for word in words]
    for doc in docs:
        doc.cats = {"good": 1.0}
    return DocBin(docs=docs).to_bytes()


def test_a_folder_is_read_in_the_order_of_its_names(tmp_path):
    (tmp_path / "b.spacy.gz").write_bytes(gzip.compress(shard("soup")))
    (tmp_path / "a.spacy").write_bytes(shard("tea", "rice"))
    (tmp_path / "notes.txt").write_text("not a shard")
    rows = list(read_rows(tmp_path))
    assert [(row.line, row.text) for row in rows] == [(1, "tea"), (2, "rice"), (3, "soup")]
    assert (rows[2].fields["cats"], rows[2].doc.ents[0].label_) == ({"good": 1.0}, "FOOD")


def test_a_shard_is_opened_only_when_its_turn_comes(tmp_path):
    (tmp_path / "a.spacy").write_bytes(shard("tea"))
    (tmp_path / "b.spacy").write_bytes(shard("soup")[:40])
    vocab = Vocab()
    docs = read_docs(tmp_path, vocab)
    assert next(docs).vocab is vocab
    with pytest.raises(SmertiError, match=r"b\.spacy is damaged"):
        next(docs)


@pytest.mark.parametrize(("name", "kind"), [("train.conll", "a conll file"), ("train.csv", "a csv file")])
def test_a_file_of_another_kind_is_named(tmp_path, name, kind):
    (tmp_path / name).write_text("Ann B-PER\n")
    with pytest.raises(SmertiError, match=kind):
        list(read_docs(tmp_path / name))


def test_a_folder_with_no_shard_is_refused(tmp_path):
    with pytest.raises(SmertiError, match=r"no \.spacy file"):
        list(read_rows(tmp_path))
