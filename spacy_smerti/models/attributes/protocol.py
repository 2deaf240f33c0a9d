"""What `attribute_rewriter` asks of its model, whichever engine that is."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy


class Labelled(NamedTuple):
    text: str
    label: str


class AttributeModel(Protocol):
    """It knows one attribute. Texts are a sentence or a few, and have ordinary spacing. A longer one may be cut."""

    @property
    def labels(self) -> Sequence[str]:
        """The attribute's values, in the order of `classify`'s columns."""

    @property
    def is_at_hand(self) -> bool:
        """Whether the labels can be told without a download."""

    def classify(self, texts: Sequence[str]) -> numpy.ndarray:
        """The log probability of each label, a row for each text."""

    def start_training(self, examples: Iterable[Labelled]) -> None:
        """Read the whole corpus once, for its labels and words, and take starting weights.

        The caller raises an error while they are read if they hold fewer than two labels.
        """

    def learn(self, examples: Sequence[Labelled], dropout: float) -> float:
        """Add the gradient of the batch's loss to the one held, and return that loss."""
