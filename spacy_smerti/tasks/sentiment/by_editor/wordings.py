"""What the models make of a sentence's new wording, after the sentences before it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy

from ....core.candidates import Models
from ....core.edits import Ranges
from ....core.tokens import WORD
from ....models.causal_lm import Query
from ....models.editor import Judgement, Response
from ...fitted import Features
from ...pieces import END, FLOOR
from .prompt import FINDINGS, closed
from .reviews import EditedSentence, Review, editor_of

# Past this, in nats, the classifier's odds say no more.
MOST_ODDS = 6.0


class Wording(NamedTuple):
    review: Review
    before: Sequence[EditedSentence]
    sentence: EditedSentence

    @property
    def original(self) -> "Wording":
        return self._replace(sentence=self.review.sentences[len(self.before)])


class Finding(NamedTuple):
    """The chances that a passage has an opinion to flip, only such as have the target, and none."""

    to_flip: float
    same: float
    none: float


class Readers(NamedTuple):
    """The blocks that hold the editor, and the causal LM that reads with no adapter. They may be the same."""

    editor: str
    judge: str

    def findings(self, reviews: Sequence[Review], models: Models) -> list[Finding]:
        asked = [Response(review.prompt) for review in reviews]
        read = editor_of(models[self.editor]).first_tokens(asked, [FINDINGS] * len(asked))
        return [Finding(*(math.exp(each) / sum(map(math.exp, own)) for each in own)) for own in read]

    def judgements(self, wordings: Sequence[Wording], models: Models) -> list[list[Judgement]]:
        """The editor's, of each piece up to that which closes the sentence."""
        pieces = [closed(each.sentence.shown) for each in wordings]
        asked = [each.review.response(each.before, *own, END) for each, own in zip(wordings, pieces, strict=True)]
        read = editor_of(models[self.editor]).read(asked)
        return [judgements[-len(own) - 1 : -1] for own, judgements in zip(pieces, read, strict=True)]

    def describe(self, wordings: Sequence[Wording], models: Models) -> list[Features]:
        changed = [each for each in wordings if each.sentence.edits]
        both = [version for each in changed for version in (each.original, each)]
        fluencies = iter(models[self.judge].score([_plainly(each) for each in both]))
        odds = iter(_odds_of_target(both, models))
        described = []
        for wording, judgements in zip(wordings, self.judgements(wordings, models), strict=True):
            described.append(features := _by_editor(wording, judgements))
            if wording.sentence.edits:
                gain, old, new = -next(fluencies) + next(fluencies), next(odds), next(odds)
                features |= {"less_fluent": max(0.0, -gain), "more_fluent": max(0.0, gain), "turned": new - old}
                features["not_target"] = 0.0 if wording.review.request.settings.aspect_words else MOST_ODDS - new
        return described


def _by_editor(wording: Wording, judgements: Sequence[Judgement]) -> Features:
    """Its surprise at the copied and the written pieces, and its head's doubt of each word and of the whole."""
    sentence, fixed = wording.sentence, wording.review.guard.text.fixed
    features = dict.fromkeys(("not_copied", "written", "stale", "stale_written"), 0.0)
    # The head doesn't know that protected words are to stay.
    if not sentence.text.protected.overlaps(sentence.span.start_char, sentence.span.end_char):
        features["wrong"] = _doubt(judgements[-1].stale_odds)
    changes = Ranges((edit.start, edit.end + 1) for edit in sentence.edits if not edit.text)
    for piece, (log_prob, odds) in zip(sentence.pieces, judgements, strict=False):
        # What is fixed is meant to stay, or follows a rule.
        if not fixed.overlaps(*piece.where):
            is_new = bool(piece.kind) or changes.overlaps(*piece.where)
            features["written" if is_new else "not_copied"] -= max(FLOOR, log_prob)
            if piece.shown[-1].isalpha():
                features["stale_written" if piece.kind else "stale"] += _doubt(odds)
    lost = sum(len(WORD.findall(sentence.text.string[edit.start : edit.end])) for edit in sentence.edits)
    return features | {"lost_words": lost, "new_words": sum(len(WORD.findall(edit.text)) for edit in sentence.edits)}


def _doubt(odds: float | None) -> float:
    """The surprise if it were right after all. A model with no adapter has no head."""
    return 0.0 if odds is None else math.log1p(math.exp(min(odds, -FLOOR)))


def _plainly(wording: Wording) -> Query:
    return Query("Review:", "", "".join(wording.sentence.shown))


def _odds_of_target(wordings: Sequence[Wording], models: Models) -> list[float]:
    """The classifier isn't shown protected words, which keep their opinion."""
    if not wordings:
        return []
    readings = [
        "".join(piece.shown for piece in sentence.pieces if not sentence.text.protected.overlaps(*piece.where)).strip()
        for *_, sentence in wordings
    ]
    model = models["model"]
    targets = [list(model.labels).index(each.review.request.goal) for each in wordings]
    odds = [verdict[own] - verdict[1 - own] for own, verdict in zip(targets, model.classify(readings), strict=True)]
    return numpy.clip(odds, -MOST_ODDS, MOST_ODDS).round(2).tolist()
