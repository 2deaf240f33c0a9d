"""What the pipeline asks of an infiller, whichever kind it is."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from thinc.api import Model

# For one gap: the words or phrases that could fill it, likeliest first, with their log probabilities.
Guesses = dict[str, float]


class Cloze(NamedTuple):
    """A short text with gaps: one between each two `pieces`, which keep their own spaces."""

    pieces: Sequence[str]
    # For each gap, words to add to its guesses however unlikely, if that costs the model no further pass.
    wanted: Sequence[Sequence[str]]


class Placement(NamedTuple):
    """A word or phrase between two pieces of text."""

    before: str
    phrase: str
    after: str


class InfillerModel(Model[Sequence[Cloze], list[list[Guesses]]]):
    """A Thinc model that fills gaps. Results don't depend on the batch, and no global random state is used.

    Text that looks like one of the model's special tokens is plain text, and no guess holds such a token.
    """

    def __init__(self, name: str, **kwargs: Any) -> None:
        super().__init__(name, _forward, **kwargs)

    def load(self) -> None:
        """Make the weights ready on the current device, or raise a `SmertiError` that says why they can't be."""
        raise NotImplementedError

    def guess(self, clozes: Sequence[Cloze]) -> list[list[Guesses]]:
        """The guesses for each gap of each cloze."""
        raise NotImplementedError

    def score(self, placements: Sequence[Placement]) -> list[float]:
        """The log probability of each phrase, of any length, in its place."""
        raise NotImplementedError


def _forward(model: InfillerModel, clozes: Sequence[Cloze], is_train: bool) -> tuple[list[list[Guesses]], Callable]:
    return model.guess(clozes), lambda gradient: []
