"""The objective that a rewriter is trained toward: telling the labels of texts, and turning one into another."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.training import Example

SCORE_WEIGHTS = {"rewrite_score": 1.0, "attribute_acc": 0.0, "rewrite_turned": 0.0, "rewrite_kept": 0.0}


class Classifying:
    def start(self, pipe: Any, get_examples: Callable, corpus: Any) -> None:
        from ..engines.markers.examples import checked, labelled

        if corpus is None and pipe.labels and not any(example.reference.cats for example in get_examples()):
            # `nlp.initialize()`, called for another component's sake, leaves a model that is ready as it is.
            return
        pipe.model.start_training(checked(corpus.labelled() if corpus else labelled(get_examples())))

    def learn(self, pipe: Any, examples: Sequence[Example], dropout: float) -> float:
        from ..engines.markers.examples import labelled

        batch = list(labelled(examples))
        names = {label: pipe.check_target(label) for label in {example.label for example in batch}}
        return pipe.model.learn([item._replace(label=names[item.label]) for item in batch], dropout) if batch else 0.0

    def assess(self, pipe: Any, examples: Iterable[Example]) -> dict[str, float | None]:
        from ..engines.markers.examples import assess

        scores = assess(pipe.model, examples)
        return {name: scores.get(name) for name in SCORE_WEIGHTS}
