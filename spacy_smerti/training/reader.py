"""The corpus reader for `spacy train`."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..errors import SmertiError
from .sources import read_records


class Corpus:
    # Not a dataclass: spaCy would turn it into a dict on its way to `initialize`.
    def __init__(self, path: Path | None, limit: int, shuffle: int) -> None:
        self.path = path
        self.limit = limit
        self.shuffle = shuffle

    def texts(self) -> Iterator[str]:
        if self.path is None:
            raise SmertiError("The corpus has no path. Pass --paths.train FILE and --paths.dev FILE.")
        usable = (record.text for record in read_records(self.path) if not record.problem)
        # spaCy would ask an empty stream for its next epoch for ever.
        first = next(usable, None)
        if first is None:
            raise SmertiError(f"{self.path} has no usable text. `spacy project run prepare` says why rows are skipped.")
        yield first
        yield from islice(usable, self.limit - 1 if self.limit else None)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for text in _shuffled(self.texts(), self.shuffle):
            doc = nlp.make_doc(text)
            # Nothing is annotated, and spaCy copies the predicted side before a component sees it.
            yield Example(doc, doc)


def make_reader(path: str | Path | None, limit: int = 0, shuffle: int = 0) -> Corpus:
    """Stream the first `limit` texts of a file (0 is all), shuffled anew each epoch in blocks of `shuffle`."""
    if limit < 0 or shuffle < 0:
        raise SmertiError(f"The corpus has limit {limit} and shuffle {shuffle}. Give 0 or more for each.")
    return Corpus(None if path is None else Path(path), limit, shuffle)


def _shuffled(texts: Iterable[str], block_size: int) -> Iterator[str]:
    texts = iter(texts)
    while block := list(islice(texts, max(1, block_size))):
        # The generator that [training] seed seeds.
        random.shuffle(block)
        yield from block
