"""What makes a component with an infiller trainable."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from spacy.training import validate_examples, validate_get_examples

if TYPE_CHECKING:
    from spacy.training import Example
    from thinc.api import Optimizer

    from ..ml.protocol import InfillerModel

# The probability picks the best model: accuracy jumps about on a few hundred texts.
SCORE_WEIGHTS = {"infill_prob": 1.0, "infill_acc": 0.0}


class Trainable:
    """Trains `self.model` to restore masked words. Only the examples' text is used, so it needs no annotation."""

    model: InfillerModel
    name: str

    @property
    def is_trainable(self) -> bool:
        return True

    def initialize(self, get_examples: Callable, *, nlp: Any = None, corpus: Any = None) -> None:
        """Give the model its starting weights.

        spaCy passes on only the first 100 examples of a streamed corpus, so a model that builds a vocabulary is
        given the whole of it as `corpus`, a `spacy-smerti.Corpus.v1` in `[initialize.components]`.
        """
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        self.model.start_training(corpus.texts() if corpus else (example.text for example in get_examples()))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        # Drawn here, so that no two epochs see the same masks, and from the generator that [training] seed seeds.
        draws = random.Random(random.getrandbits(64))
        exercises = self.model.masking.draw((example.text, draws) for example in examples)
        if exercises:
            losses[self.name] += self.model.learn(exercises, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        """How well the model restores masked words: their geometric mean probability, and the share that it ranks
        first. A text gets the same masks every time, so scores compare across checkpoints.
        """
        texts = [example.text for example in examples]
        exercises = self.model.masking.draw((text, random.Random(text)) for text in texts)
        marks = self.model.assess(exercises) if exercises else []
        if not marks:
            return dict.fromkeys(SCORE_WEIGHTS)
        return {
            "infill_prob": math.exp(sum(mark.log_probability for mark in marks) / len(marks)),
            "infill_acc": sum(mark.correct for mark in marks) / len(marks),
        }
