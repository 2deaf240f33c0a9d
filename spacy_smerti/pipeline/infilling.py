"""The objective that an infiller is trained toward: restoring masked words. It needs no annotation."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.training import Example

# The probability picks the best model: accuracy jumps about on a few hundred texts.
SCORE_WEIGHTS = {"infill_prob": 1.0, "infill_acc": 0.0}


class Infilling:
    def start(self, pipe: Any, get_examples: Callable, corpus: Any) -> None:
        pipe.model.start_training(corpus.texts() if corpus else (example.text for example in get_examples()))

    def learn(self, pipe: Any, examples: Sequence[Example], dropout: float) -> float:
        # Drawn here, so that no two epochs see the same masks, and from the generator that [training] seed seeds.
        draws = random.Random(random.getrandbits(64))
        exercises = pipe.model.masking.draw((example.text, draws) for example in examples)
        return pipe.model.learn(exercises, dropout) if exercises else 0.0

    def assess(self, pipe: Any, examples: Iterable[Example]) -> dict[str, float | None]:
        """The masked words' geometric mean probability, and the share that the model ranks first. A text gets the
        same masks every time, so scores compare across checkpoints.
        """
        texts = [example.text for example in examples]
        exercises = pipe.model.masking.draw((text, random.Random(text)) for text in texts)
        marks = pipe.model.assess(exercises) if exercises else []
        if not marks:
            return dict.fromkeys(SCORE_WEIGHTS)
        return {
            "infill_prob": math.exp(sum(mark.log_probability for mark in marks) / len(marks)),
            "infill_acc": sum(mark.correct for mark in marks) / len(marks),
        }
