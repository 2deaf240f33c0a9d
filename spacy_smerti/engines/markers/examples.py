"""spaCy's examples as labelled texts, and the development score of a model on them."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from statistics import fmean

from spacy.training import Example

from ...core.edits import splice
from ...core.errors import SmertiError
from ...lang.en.text import Text
from ...models.attributes.protocol import AttributeModel, Labelled
from ...models.exercises import WORD, tidy
from .rewriting import judge, rewrite

# More values than this are no attribute but a column of ids or of texts.
MAX_LABELS = 100
# Rewriting takes far longer than classifying, so the score rewrites only this many of its examples.
MAX_REWRITTEN = 100


def label_of(example: Example) -> str | None:
    cats = example.reference.cats
    best = max(cats, key=cats.__getitem__, default=None)
    return best if best is not None and cats[best] >= 0.5 else None


def labelled(examples: Iterable[Example]) -> Iterator[Labelled]:
    """Those examples that have words and a category."""
    pairs = ((example.text, label_of(example)) for example in examples)
    return (Labelled(tidy(text).strip(), label) for text, label in pairs if label is not None and WORD.search(text))


def checked(examples: Iterable[Labelled]) -> Iterator[Labelled]:
    """The examples, and an error unless they have a usable number of labels."""
    labels: set[str] = set()
    for text, label in examples:
        labels.add(label)
        if len(labels) > MAX_LABELS:
            raise SmertiError(f"The examples have more than {MAX_LABELS} labels. Check which field they come from.")
        yield Labelled(tidy(text).strip(), label)
    if len(labels) < 2:
        found = f"only the label {labels.pop()!r}" if labels else "no label"
        raise SmertiError(
            f"The examples have {found}, and an attribute needs two or more. Set doc.cats on each reference, "
            "as in {'past': 1.0, 'present': 0.0}, or give a corpus with a label column."
        )


def assess(model: AttributeModel, examples: Iterable[Example]) -> dict[str, float]:
    labels = list(model.labels)
    known = [(Text(e.predicted), labels.index(label)) for e in examples if (label := label_of(e)) in labels]
    if not known:
        return {}
    verdicts = judge(model, [(text, []) for text, _ in known]).argmax(1)
    accuracy = fmean(verdict == label for verdict, (_, label) in zip(verdicts, known, strict=True))
    texts = [text for text, _ in known[:MAX_REWRITTEN]]
    # Each of the other labels in turn.
    targets = [labels[(label + 1 + n % (len(labels) - 1)) % len(labels)] for n, (_, label) in enumerate(known)]
    outcomes = rewrite(model, texts, targets[: len(texts)])
    kept = [
        SequenceMatcher(None, text.string.split(), splice(text.string, edits).split(), autojunk=False).ratio()
        for text, (status, edits) in zip(texts, outcomes, strict=True)
        if status == "ok"
    ]
    scores = {"attribute_acc": accuracy, "rewrite_turned": len(kept) / len(texts), "rewrite_kept": fmean(kept or [0])}
    return {**scores, "rewrite_score": (accuracy * scores["rewrite_turned"] * scores["rewrite_kept"]) ** (1 / 3)}
