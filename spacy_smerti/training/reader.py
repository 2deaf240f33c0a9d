"""The corpus readers for `spacy train`."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..core.errors import SmertiError
from ..models.attributes.protocol import Labelled
from .labels import read_labelled
from .sources import Record, read_records


class Corpus:
    # Not a dataclass: spaCy would turn it into a dict on its way to `initialize`.
    def __init__(self, path: str | Path | None, limit: int, shuffle: int) -> None:
        if limit < 0 or shuffle < 0:
            raise SmertiError(f"The corpus has limit {limit} and shuffle {shuffle}. Give 0 or more for each.")
        self.path = None if path is None else Path(path)
        self.limit = limit
        self.shuffle = shuffle

    def texts(self) -> Iterator[str]:
        return (record.text for record in self._records())

    def __call__(self, nlp: Language) -> Iterator[Example]:
        return (self._example(nlp, record) for record in _shuffled(self._records(), self.shuffle))

    def _records(self) -> Iterator[Record]:
        if self.path is None:
            raise SmertiError("The corpus has no path. Pass --paths.train FILE and --paths.dev FILE.")
        usable = (record for record in self._read(self.path) if not record.problem)
        # spaCy would ask an empty stream for its next epoch for ever.
        first = next(usable, None)
        if first is None:
            raise SmertiError(f"{self.path} has no usable text. `spacy project run prepare` says why rows are skipped.")
        yield first
        yield from islice(usable, self.limit - 1 if self.limit else None)

    def _read(self, path: Path) -> Iterator[Record]:
        return read_records(path)

    def _example(self, nlp: Language, record: Record) -> Example:
        doc = nlp.make_doc(record.text)
        # Nothing is annotated, and spaCy copies the predicted side before a component sees it.
        return Example(doc, doc)


class LabelledCorpus(Corpus):
    def __init__(self, path: str | Path | None, limit: int, shuffle: int, label_field: str | None) -> None:
        super().__init__(path, limit, shuffle)
        self.label_field = label_field

    def labelled(self) -> Iterator[Labelled]:
        return (Labelled(record.text, cast(str, record.label)) for record in self._records())

    def _read(self, path: Path) -> Iterator[Record]:
        return read_labelled(path, label_field=self.label_field)

    def _example(self, nlp: Language, record: Record) -> Example:
        reference = nlp.make_doc(record.text)
        reference.cats = {cast(str, record.label): 1.0}
        return Example(nlp.make_doc(record.text), reference)


def make_reader(path: str | Path | None, limit: int = 0, shuffle: int = 0) -> Corpus:
    """Stream the first `limit` texts of a file (0 is all), shuffled anew each epoch in blocks of `shuffle`."""
    return Corpus(path, limit, shuffle)


def make_labelled_reader(
    path: str | Path | None, limit: int = 0, shuffle: int = 0, label_field: str | None = None
) -> LabelledCorpus:
    """As `make_reader`, for the texts that have a label. An example's is the one key of `reference.cats`."""
    return LabelledCorpus(path, limit, shuffle, label_field)


def _shuffled(records: Iterable[Record], block_size: int) -> Iterator[Record]:
    for block in minibatch(records, max(1, block_size)):
        # The generator that [training] seed seeds.
        random.shuffle(block)
        yield from block
