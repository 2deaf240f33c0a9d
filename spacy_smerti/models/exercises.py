"""Training masks: a text with some words hidden, for an infiller to restore."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from ..core.tokens import WORD
from ..english.words.strings import is_content_word, tidy


class Exercise(NamedTuple):
    """A text with gaps, one between each two `pieces`, and what stood in them."""

    pieces: Sequence[str]
    answers: Sequence[str]


class Masking(NamedTuple):
    """How a model's training texts are masked. Punctuation never is."""

    # Each text takes one of these, as the share of its words to hide.
    rates: Sequence[float] = (0.15, 0.3, 0.45)
    # Hide only words like those that the default preset rewrites.
    content_only: bool = False
    # Make one gap of neighbouring words, so that the model learns how long a fill should be.
    merge: bool = True

    def draw(self, texts: Iterable[tuple[str, Random]]) -> list[Exercise]:
        """An exercise for each text that has a word to hide."""
        exercises = (self._draw(tidy(text), draws) for text, draws in texts)
        return [exercise for exercise in exercises if exercise.answers]

    def _draw(self, text: str, draws: Random) -> Exercise:
        words = list(WORD.finditer(text))
        count = max(1, round(draws.choice(self.rates) * len(words)))
        if self.content_only:
            words = [word for word in words if is_content_word(word[0])]
        pieces: list[str] = []
        answers: list[str] = []
        reached = 0
        for start, end in sorted(word.span() for word in draws.sample(words, min(count, len(words)))):
            if self.merge and answers and text[reached:start].isspace():
                answers[-1] += text[reached:end]
            else:
                pieces.append(text[reached:start])
                answers.append(text[start:end])
            reached = end
        return Exercise([*pieces, text[reached:]], answers)
