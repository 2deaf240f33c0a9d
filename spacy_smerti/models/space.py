"""Word and phrase vectors from the sentence encoder, each computed once."""

import logging
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary, proxy

import numpy

from ..core.drafts import drafted
from ..english.words.lexicon import common_words
from ..english.words.wordlists import BLAME, PRAISE

logger = logging.getLogger("spacy_smerti")

TABLE_FORMAT = 1
N_CENTRAL_WORDS = 5000
# Vectors kept besides the table's: memory against encoding a rare word again.
MAX_REMEMBERED = 20_000

_SPACES: WeakKeyDictionary[Any, "WordSpace"] = WeakKeyDictionary()


def space_of(encoder: Any) -> "WordSpace":
    """Components whose encoders have the same weights share one space."""
    weights = encoder.load()
    if weights not in _SPACES:
        # A strong reference would keep the weights, and so this entry, alive for ever.
        _SPACES[weights] = WordSpace(proxy(weights))
    return _SPACES[weights]


class WordSpace:
    """A table for common words, cached on disk, and a bounded memory for everything else."""

    def __init__(self, encoder: Any) -> None:
        self.encoder = encoder
        self.words, table = self._read_or_build_table()
        self._centre = table[:N_CENTRAL_WORDS].mean(0)
        self.table = self._centred(table)
        self.known = dict(zip(self.words, self.table, strict=True))
        self._others: dict[str, numpy.ndarray] = {}

    def _centred(self, vectors: numpy.ndarray) -> numpy.ndarray:
        """Less what all words share, so that unrelated words score 0 and "time" is not close to everything."""
        vectors -= self._centre
        vectors /= numpy.sqrt(numpy.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9
        return vectors

    @cached_property
    def sentiment_axis(self) -> numpy.ndarray:
        """Points from words of blame to words of praise."""
        axis = self.vectors(sorted(PRAISE)).mean(0) - self.vectors(sorted(BLAME)).mean(0)
        return axis / numpy.linalg.norm(axis)

    def prepare(self, texts: Iterable[str]) -> None:
        """Encode in one batch those of `texts`, in lower case, that are new."""
        wanted = {text for text in texts if text not in self.known}
        if len(self._others) > MAX_REMEMBERED:
            self._others = {text: vector for text, vector in self._others.items() if text in wanted}
        new = sorted(wanted.difference(self._others))
        if new:
            self._others.update(zip(new, self._centred(self.encoder.embed(new)), strict=True))

    def vectors(self, texts: Sequence[str]) -> numpy.ndarray:
        if not all(text in self.known or text in self._others for text in texts):
            self.prepare(texts)
        rows = [self.known[text] if text in self.known else self._others[text] for text in texts]
        return numpy.array(rows, dtype="float32").reshape(len(texts), self.table.shape[1])

    def vector(self, text: str) -> numpy.ndarray:
        return self.vectors([text])[0]

    def nearest(self, directions: numpy.ndarray, count: int) -> list[list[str]]:
        """For each row of `directions`, the common words that lie furthest along it, in that order."""
        found = []
        for start in range(0, len(directions), 256):
            for scores in directions[start : start + 256] @ self.table.T:
                best = numpy.argpartition(scores, -count)[-count:]
                found.append([self.words[row] for row in best[numpy.argsort(-scores[best])]])
        return found

    def _read_or_build_table(self) -> tuple[list[str], numpy.ndarray]:
        path = _cache_folder() / f"words-{TABLE_FORMAT}-{self.encoder.fingerprint()}.npz"
        try:
            with numpy.load(path) as stored:
                return stored["words"].tolist(), stored["table"]
        except Exception as error:
            logger.info("Encoding common words, once, as %s can't be read: %s", path, error)
        words = common_words()
        table = self.encoder.embed(words)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Several workers may be writing it.
            with drafted(path, draft=path.with_suffix(f".{uuid4().hex}.part")) as draft, draft.open("wb") as file:
                numpy.savez(file, words=numpy.array(words), table=table)
        except OSError as error:
            logger.warning("Can't cache word vectors (%s), so each start is slow. Set SMERTI_CACHE to a folder.", error)
        return words, table


def _cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spacy-smerti")
    return Path(os.environ.get("SMERTI_CACHE") or default)
