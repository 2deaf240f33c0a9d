"""What the rewriters share: which texts need rewriting, which of their sentences, and whether that flipped them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Span

from ...core.candidates import Candidate, Request
from ...core.edits import Edit, Offsets, splice
from ...english.grammar.sentences import short_sentences
from ...english.grammar.text import Text
from ...english.words.strings import tidy
from ...models.attributes.protocol import AttributeModel

# The classifier reads a text in passages of about this many characters, so time is linear in its length.
PASSAGE = 1000


class Part(NamedTuple):
    """A span as the classifier sees it. `target` and `source` are indices of labels."""

    text: Text
    span: Span
    target: int
    # The log odds of the target against the likeliest other label, and that label.
    odds: float
    source: int


def odds_of(log_probs: numpy.ndarray, target: int) -> tuple[float, int]:
    """The log odds of a label against the likeliest other one, and that one."""
    source = max((other for other in range(len(log_probs)) if other != target), key=lambda other: log_probs[other])
    return float(log_probs[target] - log_probs[source]), source


def flip_texts(
    model: AttributeModel,
    requests: Sequence[Request[Text]],
    edit_sentences: Callable[[Sequence[Part]], list[list[Edit]]],
    is_plainly_other: Callable[[Part], bool] = lambda sentence: sentence.odds < 0,
    is_doubtful: Callable[[Part], bool] = lambda whole: False,
) -> list[list[Candidate]]:
    """Sentences that plainly have another value go first. The others that the classifier puts there may be mere
    narrative, so they are edited only if that was not enough. A doubtful text is edited though it has the target.
    """
    texts, targets = [r.text for r in requests], [list(model.labels).index(r.goal) for r in requests]
    verdicts = classify_texts(model, [(text, []) for text in texts])
    found, first, second, several = [], [], [], []
    for index, (text, target, verdict) in enumerate(zip(texts, targets, verdicts, strict=True)):
        sentences = short_sentences(text)
        has_target = bool(sentences) and verdict.argmax() == target
        found.append(Candidate(status="already_target" if has_target else "not_turned"))
        whole = Part(text, text.doc[:], target, *odds_of(verdict, target))
        if has_target and not is_doubtful(whole):
            continue
        if len(sentences) == 1:
            first.append((index, whole._replace(span=sentences[0])))
        else:
            several += [(index, sentence) for sentence in sentences]
    readings = [tidy(sentence.text) for index, sentence in several]
    for (index, sentence), verdict in zip(several, model.classify(readings), strict=True):
        part = Part(texts[index], sentence, targets[index], *odds_of(verdict, targets[index]))
        if is_plainly_other(part):
            first.append((index, part))
        elif part.odds < 0:
            second.append((index, part))

    edits: list[list[Edit]] = [[] for _ in texts]
    for parts in (sorted(first, key=lambda pair: pair[0]), second):
        due = [(index, part) for index, part in parts if found[index].status != "ok"]
        results = list(zip(due, edit_sentences([part for _, part in due]) if due else (), strict=True))
        for (index, _), new in results:
            edits[index] += new
        changed = sorted({index for (index, _), new in results if new})
        checks = classify_texts(model, [(texts[index], sorted(edits[index])) for index in changed])
        for index, verdict in zip(changed, checks, strict=True):
            if verdict.argmax() == targets[index]:
                found[index] = Candidate(sorted(edits[index]))
    return [[candidate] for candidate in found]


def classify_texts(model: AttributeModel, versions: Sequence[tuple[Text, Sequence[Edit]]]) -> numpy.ndarray:
    """The log probability of each label for each text with its edits. A long text's is the mean over its passages."""
    owners, passages = [], []
    for index, (text, edits) in enumerate(versions):
        starts = [edit.start for edit in edits]
        for start, end in _passages(text):
            # The last passage also takes words added at the very end.
            stop = len(edits) if end == len(text.string) else bisect_left(starts, end)
            owners.append(index)
            passages.append(tidy(splice(text.string, edits[bisect_left(starts, start) : stop], start, end)))
    passages = [passage.strip() for passage in passages]
    totals = numpy.zeros((len(versions), len(model.labels)))
    lengths = numpy.array([len(passage) + 1 for passage in passages])
    numpy.add.at(totals, owners, numpy.exp(model.classify(passages).astype("float64")) * lengths[:, None])
    return numpy.log(totals / totals.sum(1, keepdims=True) + 1e-12)


def _passages(text: Text) -> list[Offsets]:
    cuts = [0]
    if len(text.string) > PASSAGE:
        for sentence in short_sentences(text)[1:]:
            if sentence.end_char - cuts[-1] > PASSAGE:
                cuts.append(sentence.start_char)
    return list(zip(cuts, [*cuts[1:], len(text.string)], strict=True))
