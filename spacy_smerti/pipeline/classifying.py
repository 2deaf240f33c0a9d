"""The objective that a rewriter is trained toward: telling the labels of texts, and flipping one into another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from statistics import fmean
from typing import Any

from spacy.training import Example

from ..core.candidates import Request
from ..core.edits import splice
from ..core.errors import SmertiError
from ..core.tokens import WORD
from ..english.words.strings import tidy
from ..models.attributes.protocol import Labelled

SCORE_WEIGHTS = {"rewrite_score": 1.0, "attribute_acc": 0.0, "rewrite_turned": 0.0, "rewrite_kept": 0.0}
# More values than this are no attribute but a column of ids or of texts.
MAX_LABELS = 100
# Rewriting takes far longer than classifying, so the score rewrites only this many of its examples.
MAX_REWRITTEN = 100


class Classifying:
    def start(self, pipe: Any, get_examples: Callable, corpus: Any) -> None:
        if corpus is None and pipe.labels and not any(example.reference.cats for example in get_examples()):
            # `nlp.initialize()`, called for another component's sake, leaves a model that is ready as it is.
            return
        examples = _checked(corpus.labelled() if corpus else _labelled(get_examples()))
        pipe.model.start_training(Labelled(tidy(text).strip(), label) for text, label in examples)

    def learn(self, pipe: Any, examples: Sequence[Example], dropout: float) -> float:
        batch = [Labelled(tidy(text).strip(), pipe.check_target(label)) for text, label in _labelled(examples)]
        return pipe.model.learn(batch, dropout) if batch else 0.0

    def assess(self, pipe: Any, examples: Iterable[Example]) -> dict[str, float | None]:
        from ..english.grammar.visible_words import read_texts
        from ..tasks.ranking import select
        from ..tasks.sentiment.whole_texts import classify_texts

        labels = pipe.labels
        known = [(e.predicted, labels.index(label)) for e in examples if (label := _label_of(e)) in labels]
        if not known:
            return dict.fromkeys(SCORE_WEIGHTS)
        texts = read_texts([doc for doc, _ in known])
        verdicts = classify_texts(pipe.model, [(text, []) for text in texts]).argmax(1)
        accuracy = fmean(verdict == label for verdict, (_, label) in zip(verdicts, known, strict=True))
        # Each of the other labels in turn.
        targets = [labels[(label + 1 + n % (len(labels) - 1)) % len(labels)] for n, (_, label) in enumerate(known)]
        requests = [Request(text, pipe.settings, to) for text, to in zip(texts, targets, strict=True)][:MAX_REWRITTEN]
        # Training changes only the classifier and the markers, so they are assessed without the writer.
        engine = pipe.plan(replace(pipe.settings, preset="fast")).engine
        selected = select(requests, engine.propose(requests, pipe.models), None, pipe.models)
        kept = [
            SequenceMatcher(None, text.string.split(), splice(text.string, best.edits).split(), autojunk=False).ratio()
            for text, variants in zip(texts, selected, strict=False)
            if variants and (best := variants[0].candidate).status == "ok"
        ]
        flipped, mean_kept = len(kept) / len(requests), fmean(kept or [0])
        score = (accuracy * flipped * mean_kept) ** (1 / 3)
        return {"rewrite_score": score, "attribute_acc": accuracy, "rewrite_turned": flipped, "rewrite_kept": mean_kept}


def _label_of(example: Example) -> str | None:
    cats = example.reference.cats
    best = max(cats, key=cats.__getitem__, default=None)
    return best if best is not None and cats[best] >= 0.5 else None


def _labelled(examples: Iterable[Example]) -> Iterator[Labelled]:
    """Those examples that have words and a category."""
    pairs = ((example.text, _label_of(example)) for example in examples)
    return (Labelled(text, label) for text, label in pairs if label is not None and WORD.search(text))


def _checked(examples: Iterable[Labelled]) -> Iterator[Labelled]:
    """The examples, and an error unless they have a usable number of labels."""
    labels: set[str] = set()
    for text, label in examples:
        labels.add(label)
        if len(labels) > MAX_LABELS:
            raise SmertiError(f"The examples have more than {MAX_LABELS} labels. Check which field they come from.")
        yield Labelled(text, label)
    if len(labels) < 2:
        found = f"only the label {labels.pop()!r}" if labels else "no label"
        raise SmertiError(
            f"The examples have {found}, and an attribute needs two or more. Set doc.cats on each reference, "
            "as in {'past': 1.0, 'present': 0.0}, or give a corpus with a label column."
        )
