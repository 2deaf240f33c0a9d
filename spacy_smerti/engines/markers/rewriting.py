"""Whole texts: which need rewriting, which of their sentences to rewrite, and whether that turned them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Span

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit, Offsets, splice
from ...lang.en.sentences import short_sentences
from ...lang.en.text import Text
from ...models.attributes.mask_and_fill import MaskAndFill
from ...models.attributes.protocol import AttributeModel
from ...models.exercises import tidy
from .. import gru as regenerating
from . import searching
from .changes import Sentence
from .masking import is_marked

# The classifier reads a text in passages of about this many characters, so time is linear in its length.
PASSAGE = 1000
# The classifier's log odds at which it needs no marker to agree, and at which none can overrule it.
SURE_ALONE, BEYOND_DOUBT = 4.5, 7.0
# What a nat of the markers' lean is worth against one of those.
MARKER_WEIGHT = 1.5


class Outcome(NamedTuple):
    status: str
    edits: Sequence[Edit] = ()


class Rewriting:
    needs = ("model",)

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        outcomes = rewrite(models["model"], [r.text for r in requests], [r.goal for r in requests])
        return [[Candidate(edits, status)] for status, edits in outcomes]


def rewrite(model: AttributeModel, texts: Sequence[Text], targets: Sequence[str]) -> list[Outcome]:
    columns = [list(model.labels).index(target) for target in targets]
    sentences = [short_sentences(text) for text in texts]
    verdicts = judge(model, [(text, []) for text in texts])
    outcomes = [
        Outcome("already_target" if group and verdict.argmax() == column else "not_turned")
        for group, verdict, column in zip(sentences, verdicts, columns, strict=True)
    ]
    # The markers get a say where the classifier is in doubt, as its mistakes would otherwise be final.
    open_texts = [
        index
        for index, text in enumerate(texts)
        if outcomes[index].status == "not_turned" or _is_doubtful(model, text, verdicts[index], columns[index])
    ]
    parts = [(index, sentence) for index in open_texts for sentence in sentences[index]]
    several = [(index, sentence) for index, sentence in parts if len(sentences[index]) > 1]
    own_verdicts = iter(model.classify([tidy(sentence.text) for _, sentence in several]))
    turns: tuple[list, list] = ([], [])
    for index, sentence in parts:
        is_alone = len(sentences[index]) == 1
        verdict = verdicts[index] if is_alone else next(own_verdicts)
        turn = 0 if is_alone else _turn_of(model, texts[index], sentence, verdict, columns[index])
        if turn is not None:
            turns[turn].append((index, sentence, verdict))
    edits: list[list[Edit]] = [[] for _ in texts]
    for turn_parts in turns:
        due = [part for part in turn_parts if outcomes[part[0]].status != "ok"]
        tasks = [(texts[index], sentence, targets[index]) for index, sentence, _ in due]
        changed = set()
        for (index, _, _), found in zip(due, _propose(model, tasks, [verdict for *_, verdict in due]), strict=True):
            edits[index] += found
            changed.update([index] if found else [])
        checks = [(index, sorted(edits[index])) for index in sorted(changed)]
        for (index, final), verdict in zip(checks, judge(model, [(texts[i], e) for i, e in checks]), strict=True):
            if verdict.argmax() == columns[index]:
                outcomes[index] = Outcome("ok", final)
    return outcomes


def judge(model: AttributeModel, versions: Sequence[tuple[Text, Sequence[Edit]]]) -> numpy.ndarray:
    """The log probability of each label for each text with its edits. A long text's is the mean over its passages."""
    owners, passages = [], []
    for index, (text, edits) in enumerate(versions):
        for start, end in _passages(text):
            # The last passage also takes words added at the very end.
            stop = len(edits) if end == len(text.string) else bisect_left(edits, end, key=_start)
            within = edits[bisect_left(edits, start, key=_start) : stop]
            owners.append(index)
            passages.append(tidy(splice(text.string, within, start, end)).strip())
    totals = numpy.zeros((len(versions), len(model.labels)))
    lengths = numpy.array([len(passage) + 1 for passage in passages])
    numpy.add.at(totals, owners, numpy.exp(model.classify(passages).astype("float64")) * lengths[:, None])
    return numpy.log(totals / totals.sum(1, keepdims=True) + 1e-12)


def _start(edit: Edit) -> int:
    return edit.start


def _passages(text: Text) -> list[Offsets]:
    cuts = [0]
    if len(text.string) > PASSAGE:
        for sentence in short_sentences(text)[1:]:
            if sentence.end_char - cuts[-1] > PASSAGE:
                cuts.append(sentence.start_char)
    return list(zip(cuts, [*cuts[1:], len(text.string)], strict=True))


def _is_doubtful(model: AttributeModel, text: Text, verdict: numpy.ndarray, column: int) -> bool:
    if not isinstance(model, MaskAndFill) or len(text.string) > PASSAGE:
        return False
    odds, rival = searching.odds_of(verdict, column)
    lean = model.markers.toward(column, rival).total(text.string)
    return odds < BEYOND_DOUBT and lean <= 0 and odds + MARKER_WEIGHT * lean < SURE_ALONE


def _turn_of(model: AttributeModel, text: Text, sentence: Span, verdict: numpy.ndarray, column: int) -> int | None:
    """0 for a sentence that plainly has another value. 1 for one that may be mere narrative, which a classifier has
    to put somewhere: it is rewritten only if the others were not enough.
    """
    odds, rival = searching.odds_of(verdict, column)
    if not isinstance(model, MaskAndFill):
        return 0 if odds < 0 else None
    if odds < -BEYOND_DOUBT or is_marked(Sentence(text, sentence, model.markers.toward(column, rival))):
        return 0
    return 1 if odds < 0 else None


def _propose(
    model: AttributeModel, tasks: Sequence[tuple[Text, Span, str]], verdicts: Sequence[numpy.ndarray]
) -> list[list[Edit]]:
    if not tasks:
        return []
    if isinstance(model, MaskAndFill):
        return searching.propose(model, tasks, verdicts)
    return regenerating.propose(model, tasks)  # type: ignore[arg-type]
