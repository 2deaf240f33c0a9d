"""Choosing texts and dealing them into splits, in one pass and in memory that the size of the result bounds.

A seeded hash of a text's words decides its split, so neither the order of the rows nor the other texts can move it.
"""

import hashlib
import heapq
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.tokens import WORD
from .labels import NO_LABEL
from .sources import Record

# The paper's numbers, for each data set.
SPLITS = {"train": 0.75, "dev": 0.125, "test": 0.125}
MIX = {"positive": 2, "negative": 2, "neutral": 1}
MAX_WORDS = 20
LABELLED_SIZE, UNLABELLED_SIZE = 100_000, 160_000

DUPLICATE = "the text repeats another"
EXCLUDED = "the text is among the excluded ones"
NO_WORD = "the text has no word"
OVER_MIX = "its sentiment is over its share of the 2:2:1 mix (mix false keeps it)"
OVER_SIZE = "the corpus is at its size limit (size 0 lifts it)"
UNTRAINED = "no training text has its label"


class Kept(NamedTuple):
    # Random but seeded. The texts with the highest are kept.
    priority: bytes
    text: str
    label: str | None
    source: str
    line: int


@dataclass
class Splitter:
    max_words: int = MAX_WORDS
    # The most texts to take from one source. `None` is the paper's number, and 0 is no limit.
    size: int | None = None
    mix: bool = True
    seed: int = 0
    # Whether the splits are for a rewriter, which learns from labelled texts only.
    needs_label: bool = False
    splits: dict[str, list[Kept]] = field(init=False, default_factory=lambda: {split: [] for split in SPLITS})
    skipped: Counter[str] = field(init=False, default_factory=Counter)
    # For each reason, a row that was skipped for it.
    examples: dict[str, str] = field(init=False, default_factory=dict)
    _held: set[bytes] = field(init=False, default_factory=set)
    _excluded: set[bytes] = field(init=False, default_factory=set)

    def exclude(self, texts: Iterable[str]) -> None:
        self._excluded.update(map(self._fingerprint, texts))

    def add(self, source: str, records: Iterable[Record]) -> None:
        """Take the texts of one source, which is cut to size and mixed apart from the others."""
        heaps: dict[tuple[str, str | None], list[Kept]] = defaultdict(list)
        for record in records:
            if problem := record.problem or self._problem(record):
                self._skip(problem, source, record.line)
                continue
            fingerprint = self._fingerprint(record.text)
            if fingerprint in self._excluded or fingerprint in self._held:
                self._skip(EXCLUDED if fingerprint in self._excluded else DUPLICATE, source, record.line)
                continue
            split = _split_of(fingerprint if record.group is None else self._fingerprint(record.group))
            pool = record.label if self.mix or record.label is None else "any"
            heapq.heappush(heaps[split, pool], Kept(fingerprint, record.text, record.label, source, record.line))
            self._held.add(fingerprint)
            self._cut(heaps[split, pool], self._room(split, pool), OVER_SIZE)
        for split in SPLITS:
            present = [sentiment for sentiment in MIX if (split, sentiment) in heaps]
            unit = min((len(heaps[split, sentiment]) / MIX[sentiment] for sentiment in present), default=0)
            for sentiment in present:
                self._cut(heaps[split, sentiment], math.ceil(unit * MIX[sentiment]), OVER_MIX)
        for (split, _), heap in heaps.items():
            self.splits[split] += heap
        for texts in self.splits.values():
            # Shuffled, by bytes that had no say in which texts were kept.
            texts.sort(key=lambda kept: kept.priority[8:])

    def keep_trained_labels(self) -> list[str]:
        """The labels of the training split. Texts with another, which is too rare to learn, are dropped."""
        labels = {kept.label for kept in self.splits["train"] if kept.label}
        for texts in self.splits.values():
            for kept in texts:
                if kept.label not in labels:
                    self._skip(UNTRAINED, kept.source, kept.line)
            texts[:] = [kept for kept in texts if kept.label in labels]
        return sorted(labels)

    def _problem(self, record: Record) -> str | None:
        if self.needs_label and record.label is None:
            return NO_LABEL
        words = len(WORD.findall(record.text))
        if self.max_words and words > self.max_words:
            return f"the text has more than {self.max_words} words (max_words sets this)"
        return None if words else NO_WORD

    def _room(self, split: str, pool: str | None) -> float:
        size = (LABELLED_SIZE if pool else UNLABELLED_SIZE) if self.size is None else self.size
        share = MIX[pool] / sum(MIX.values()) if pool in MIX else 1
        return max(1, round(size * SPLITS[split] * share)) if size else math.inf

    def _cut(self, heap: list[Kept], room: float, reason: str) -> None:
        while len(heap) > room:
            dropped = heapq.heappop(heap)
            self._held.remove(dropped.priority)
            self._skip(reason, dropped.source, dropped.line)

    def _skip(self, reason: str, source: str, line: int) -> None:
        # A parser's details differ from row to row, and would give each a line of the table.
        reason = re.sub(r"(?<=JSON) \(.*", "", reason)
        self.skipped[reason] += 1
        self.examples.setdefault(reason, f"{source}:{line}")

    def _fingerprint(self, text: str) -> bytes:
        """The same for texts that differ only in case, spacing or punctuation."""
        letters = re.sub(r"\W+", "", unicodedata.normalize("NFKC", text).casefold())
        return hashlib.blake2b(f"{self.seed} {letters}".encode(), digest_size=16).digest()


def _split_of(fingerprint: bytes) -> str:
    point = int.from_bytes(fingerprint[4:8]) / 2**32
    return "train" if point < SPLITS["train"] else "dev" if point < 1 - SPLITS["test"] else "test"
