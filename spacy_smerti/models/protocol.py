"""The base of the trainable models, and what the pipeline asks of an infiller, whichever kind it is."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from thinc.api import Model, Optimizer

from .exercises import Exercise, Masking

# For one gap: the words or phrases that could fill it, likeliest first, with their log probabilities.
Guesses = dict[str, float]


class Cloze(NamedTuple):
    """A short text with gaps: one between each two `pieces`, which keep their own spaces."""

    pieces: Sequence[str]
    # For each gap, words to add to its guesses however unlikely, if that costs the model no further pass.
    wanted: Sequence[Sequence[str]]


class Mark(NamedTuple):
    """How a model did on one masked word."""

    log_probability: float
    correct: bool


class TrainableModel(Model):
    """A Thinc model whose results don't depend on the batch, and which uses no global random state to predict."""

    # What Thinc's `predict` gives.
    infer: Callable[..., Any]
    # Whether it is the default infiller, untrained. Any other also proposes fills to the editor.
    is_stock = False

    def __init__(self, name: str, **kwargs: Any) -> None:
        super().__init__(name, _forward, **kwargs)

    def load(self) -> None:
        """Make the weights ready, or raise a `SmertiError` that says why they can't be."""
        raise NotImplementedError

    def finish_update(self, optimizer: Optimizer) -> None:
        """Apply the gradient that `learn` has gathered, and clear it."""
        raise NotImplementedError


def _forward(model: TrainableModel, inputs: Any, is_train: bool) -> tuple[Any, Callable]:
    return model.infer(inputs), lambda gradient: []


class InfillerModel(Protocol):
    """Text that looks like one of the model's special tokens is plain text, and no guess holds such a token."""

    masking: Masking

    def guess(self, clozes: Sequence[Cloze]) -> list[list[Guesses]]:
        """The guesses for each gap of each cloze."""

    def start_training(self, texts: Iterable[str]) -> None:
        """Take starting weights: pretrained ones, or random ones for the vocabulary of `texts`."""

    def learn(self, exercises: Sequence[Exercise], dropout: float) -> float:
        """Add the gradient of the mean loss on the masked words to the one held, and return that loss."""

    def assess(self, exercises: Sequence[Exercise]) -> list[Mark]:
        """A mark for each masked word."""
