import gzip
import hashlib
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
import srsly

from spacy_smerti import SmertiError
from spacy_smerti.evaluation.entities import LEXICON
from spacy_smerti.training.open_corpora import FOLDER, OPEN_CORPORA, read_open_corpus
from spacy_smerti.training.sources import BAD_STARS


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read a made-up file, or archive of files, that stands in for an asset."""

    def run(name, content):
        path = tmp_path / OPEN_CORPORA[name].file
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            with ZipFile(path, "w") as archive:
                for member, text in content.items():
                    archive.writestr(member, text)
        monkeypatch.setitem(
            OPEN_CORPORA, name, OPEN_CORPORA[name]._replace(md5=hashlib.md5(path.read_bytes()).hexdigest())
        )
        return [record.problem or record[1:4] for record in read_open_corpus(name, tmp_path)]

    return run


def test_cebab(read):
    rows = [
        {"original_id": "7", "description": "Tasty food.", "review_majority": "5"},
        {"original_id": "7", "description": "Some food.", "review_majority": "no majority"},
    ]
    archive = {"CEBaB/dev.json": json.dumps(rows), "__MACOSX/CEBaB/dev.json": b"\0\xff", "CEBaB/.DS_Store": b"\xff"}
    assert read("cebab", archive) == [("Tasty food.", "positive", "7"), BAD_STARS]


def test_product_reviews(read):
    archive = {
        "p/README.txt": "## : start of each sentence",
        "p/phone.txt": "[t]\nsize[+2]##It is small. \n##I use it.\n",
    }
    assert read("product_reviews", archive) == [("It is small.", None, None), ("I use it.", None, None)]


def test_sentence_polarity(read):
    archive = {"s/README.txt": "About", "s/rt-polarity.neg": "a cliché . \n", "s/rt-polarity.pos": "a joy . \n"}
    assert read("sentence_polarity", archive) == [("a cliché .", "negative", None), ("a joy .", "positive", None)]


def test_headlines(read):
    content = gzip.compress(b"Rain, Then Sun\n\nBridge Opens\n\n")
    assert read("headlines", content) == [("Rain, Then Sun", None, None), ("Bridge Opens", None, None)]


@pytest.mark.parametrize("name", OPEN_CORPORA)
def test_a_missing_or_damaged_asset_says_what_to_do(tmp_path, name):
    with pytest.raises(SmertiError, match=r"is missing.*spacy project assets --extra"):
        read_open_corpus(name, tmp_path)
    (tmp_path / OPEN_CORPORA[name].file).write_text("404: Not Found")
    with pytest.raises(SmertiError, match=r"is damaged.*spacy project assets --extra"):
        read_open_corpus(name, tmp_path)


def test_the_project_lists_each_as_an_optional_asset_with_the_same_checksum():
    assets = srsly.read_yaml(Path(__file__).parents[2] / "project.yml")["assets"]
    listed = {Path(asset["dest"]): asset.get("checksum") for asset in assets if "url" in asset and asset["extra"]}
    assert listed.pop(FOLDER / "data_full.json") is None
    assert listed.pop(FOLDER / "gap-development.tsv") is None
    assert listed.pop(FOLDER / "train_paired.tsv") is None
    assert listed.pop(LEXICON) == "43a521f055063e001845b9d484a50173"
    assert listed == {FOLDER / corpus.file: corpus.md5 for corpus in OPEN_CORPORA.values()}
