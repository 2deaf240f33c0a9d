"""The openly licensed corpora that `project.yml` lists as assets, and a reader for each."""

import hashlib
import io
import json
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from ..core.errors import SmertiError
from .sources import BAD_STARS, Record, make_record, read_records, sentiment_of_stars

FOLDER = Path("assets", "open")
# The other two training files of CEBaB hold no row that these lack.
_CEBAB_FILES = ("train_inclusive.json", "dev.json", "test.json")


class OpenCorpus(NamedTuple):
    file: str
    md5: str
    read: Callable[[Path], Iterator[Record]]


def read_open_corpus(name: str, folder: Path = FOLDER) -> Iterator[Record]:
    """Check the asset now, since `spacy project assets` exits with 0 when a download fails; then stream it."""
    corpus = OPEN_CORPORA[name]
    path = folder / corpus.file
    fix = "Run `spacy project assets --extra`, or fetch it from its address in project.yml and save it there."
    if not path.is_file():
        raise SmertiError(f"The corpus {name} is missing: there is no {path}. {fix}")
    if hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != corpus.md5:
        raise SmertiError(f"The corpus {name} is damaged: {path} doesn't have the MD5 sum {corpus.md5}. {fix}")
    return corpus.read(path)


def _members(path: Path) -> Iterator[tuple[str, io.TextIOWrapper]]:
    with ZipFile(path) as archive:
        for member in sorted(archive.namelist()):
            if not member.startswith("__MACOSX") and not member.endswith("/"):
                with io.TextIOWrapper(archive.open(member), encoding="utf-8") as file:
                    yield PurePosixPath(member).name, file


def read_cebab(path: Path) -> Iterator[Record]:
    """Restaurant reviews. Most are edits of another, and go to its split."""
    for name, file in _members(path):
        for number, row in enumerate(json.load(file) if name in _CEBAB_FILES else (), 1):
            sentiment = sentiment_of_stars(row["review_majority"])
            problem = None if sentiment else BAD_STARS
            yield make_record(number, row["description"] or "", sentiment, row["original_id"], problem)


def read_product_reviews(path: Path) -> Iterator[Record]:
    """A sentence a line, after its annotation and `##`. Those mark features, so the sentence gets no sentiment."""
    for name, file in _members(path):
        for number, line in enumerate(file if name != "README.txt" else (), 1):
            if "##" in line:
                yield make_record(number, line.partition("##")[2])


def read_sentence_polarity(path: Path) -> Iterator[Record]:
    for name, file in _members(path):
        if sentiment := {"rt-polarity.pos": "positive", "rt-polarity.neg": "negative"}.get(name):
            yield from (make_record(number, line, sentiment) for number, line in enumerate(file, 1))


OPEN_CORPORA = {
    "cebab": OpenCorpus("CEBaB-v1.1.zip", "32870e9587058eb2f48dc57fe24dde29", read_cebab),
    "product_reviews": OpenCorpus("product_reviews_2.zip", "522134e8b91086473299c3800c4adbae", read_product_reviews),
    "sentence_polarity": OpenCorpus(
        "sentence_polarity.zip", "5cdc0cae7f558040d050c90eb2b72e97", read_sentence_polarity
    ),
    "headlines": OpenCorpus("non_clickbait_data.gz", "9baf9046f3f2a08e37955dc38d845b0c", read_records),
}
