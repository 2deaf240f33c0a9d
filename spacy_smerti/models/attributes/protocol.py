"""What `attribute_rewriter` asks of its model, whichever engine that is."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy
from thinc.api import Model, Optimizer


class Labelled(NamedTuple):
    text: str
    label: str


class AttributeModel(Model[Sequence[str], numpy.ndarray]):
    """A Thinc model that knows one attribute. Predictions don't depend on the batch, and use no global random state.

    Texts are short, about a sentence or a few, and have ordinary spacing. A longer one may be cut.
    """

    def __init__(self, name: str, **kwargs: Any) -> None:
        super().__init__(name, _forward, **kwargs)

    @property
    def labels(self) -> Sequence[str]:
        """The attribute's values, in the order of `classify`'s columns."""
        raise NotImplementedError

    @property
    def is_at_hand(self) -> bool:
        """Whether the labels can be told without a download."""
        return True

    def load(self) -> None:
        """Make the weights ready on the current device, or raise a `SmertiError` that says why they can't be."""
        raise NotImplementedError

    def classify(self, texts: Sequence[str]) -> numpy.ndarray:
        """The log probability of each label, a row for each text."""
        raise NotImplementedError

    def start_training(self, examples: Iterable[Labelled]) -> None:
        """Read the whole corpus once, for its labels and words, and take starting weights.

        The caller raises an error while they are read if they hold fewer than two labels.
        """
        raise NotImplementedError

    def learn(self, examples: Sequence[Labelled], dropout: float) -> float:
        """Add the gradient of the batch's loss to the one held, and return that loss."""
        raise NotImplementedError

    def finish_update(self, optimizer: Optimizer) -> None:
        """Apply the gradient that is held, and clear it."""
        raise NotImplementedError


def _forward(model: AttributeModel, texts: Sequence[str], is_train: bool) -> tuple[numpy.ndarray, Callable]:
    return model.classify(texts), lambda gradient: []
