"""The words that a model knows. It reads them in lower case, and writes each as its corpus usually did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from ..core.tokens import TOKEN, WORD, is_word

# These ids have no spelling, so no text can be read as one, and none can be written.
PAD, UNKNOWN, GAP, START, STOP = range(5)
RESERVED = 5


class Vocabulary:
    def __init__(self, spellings: Sequence[str], unknown_words: int) -> None:
        self.spellings = list(spellings)
        # How many different words of the corpus were left out: they share the probability of UNKNOWN.
        self.unknown_words = unknown_words
        self._ids = {_fold(spelling): index for index, spelling in enumerate(spellings, RESERVED)}

    @classmethod
    def build(
        cls, texts: Iterable[str], size: int, split: Callable[[str], list[str]] = TOKEN.findall
    ) -> tuple[Vocabulary, list[int]]:
        """The `size` commonest words and marks of `texts`, and how often each id could be masked in them."""
        counts: Counter[str] = Counter()
        inside_sentence: Counter[str] = Counter()
        for text in texts:
            tokens = split(text)
            counts.update(map(_fold, tokens))
            inside_sentence.update(token for before, token in pairwise(tokens) if before not in ".!?")
        usual = {_fold(token): token for token, _ in reversed(inside_sentence.most_common())}
        known = dict(counts.most_common(size))
        occurrences = [0] * RESERVED + [count if WORD.match(word) else 0 for word, count in known.items()]
        occurrences[UNKNOWN] = counts.total() - sum(known.values())
        return cls([usual.get(word, word) for word in known], len(counts) - len(known)), occurrences

    def __len__(self) -> int:
        return RESERVED + len(self.spellings)

    def encode(self, text: str) -> list[int]:
        return self.ids(TOKEN.findall(text))

    def ids(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(_fold(token), UNKNOWN) for token in tokens]

    def encode_with_gaps(self, pieces: Sequence[str]) -> list[int]:
        ids = [START]
        for piece in pieces:
            ids += [*self.encode(piece), GAP]
        return [*ids[:-1], STOP]

    def decode(self, ids: Iterable[int]) -> str:
        return " ".join(self.spellings[index - RESERVED] for index in ids)

    def writable(self) -> list[bool]:
        """For each id, whether a fill may hold it: only words may."""
        return [False] * RESERVED + [is_word(spelling) for spelling in self.spellings]


def _fold(token: str) -> str:
    return token.lower().replace("’", "'")
