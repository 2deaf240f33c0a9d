"""A component whose `model` can be trained, toward whatever objective it is given."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Optimizer

from .component import Component


class Objective(Protocol):
    def start(self, pipe: Any, get_examples: Callable, corpus: Any) -> None:
        """Give the pipe's model its starting weights."""

    def learn(self, pipe: Any, examples: Sequence[Example], dropout: float) -> float:
        """Add the gradient of the loss to the one held, and return the loss."""

    def assess(self, pipe: Any, examples: Iterable[Example]) -> dict[str, float | None]: ...


class TrainableComponent(Component):
    def __init__(self, *args: Any, objective: Objective) -> None:
        super().__init__(*args)
        self.objective = objective

    @property
    def model(self) -> Any:
        return self.models["model"]

    @model.setter
    def model(self, model: Any) -> None:
        self.models["model"] = model

    @property
    def is_trainable(self) -> bool:
        return True

    def initialize(self, get_examples: Callable, *, nlp: Any = None, corpus: Any = None) -> None:
        """spaCy passes on only the first 100 examples of a streamed corpus, so a model that builds a vocabulary or
        learns labels is given the whole of it as `corpus`, in `[initialize.components]`.
        """
        validate_get_examples(get_examples, f"{self.name}.initialize")
        self.objective.start(self, get_examples, corpus)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self.objective.learn(self, examples, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)
        self.model.is_stock = False

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.objective.assess(self, examples)
