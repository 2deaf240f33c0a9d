"""Which clauses of a text carry the opinion that a rewrite is to flip, which have the target's, and which have none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from ....core.candidates import Models, Request
from ....core.edits import Edit, Ranges, edits_within
from ....core.tokens import WORD
from ....english.grammar.clauses import Clause, clauses_of, read_clause
from ....english.grammar.cues import read_cues
from ....english.grammar.ratings import find_ratings
from ....english.grammar.text import Text
from ....models.attributes.markers import MarkerScores
from ....models.causal_lm import Query
from ...fitted import Features, weigh
from ...guards import Guard
from ..rerating import contrary_ratings
from .background import background_scores
from .clause_features import describe_clause
from .review_prompts import TONE_FRAME, TONE_PROMPT, TONE_WORDS

# Past these, in nats, a classifier's odds and a sum of markers say no more.
MOST_ODDS, MOST_MARKED = 8.0, 4.0


class Remark(NamedTuple):
    """A clause of a text that is to be rewritten."""

    # In it the facts and the ratings are fixed too.
    text: Text
    clause: Clause
    # Toward the target.
    scores: MarkerScores
    # The edits that flip its ratings, which follow a rule. What a model reads of the clause has them.
    rerated: Sequence[Edit] = ()

    @property
    def polarity(self) -> int:
        return self.scores.markers.polarity(self.scores.target)

    @property
    def reading(self) -> str:
        return read_clause(self.text, self.clause, self.rerated)

    @property
    def is_only_rating(self) -> bool:
        words = WORD.finditer(self.text.string, self.clause.start, self.clause.end)
        return bool(self.rerated) and all(self.text.fixed.overlaps(*word.span()) for word in words)


class Opinion(NamedTuple):
    """The chances that a clause has the old opinion, and that it has the target's."""

    old: float
    target: float


def remarks_of(request: Request[Text], models: Models) -> list[Remark]:
    model, text = models["model"], Guard(request.text, frees_counts=True).text
    target = list(model.labels).index(request.goal)
    text.fixed = Ranges([*text.fixed, *(rating[:2] for rating in find_ratings(text.string))])
    clauses = clauses_of(request.text)
    mirrored = [edit for rating in contrary_ratings(request, model) for edit in rating.mirrored]
    return [
        Remark(text, clause, model.markers.toward(target, 1 - target), edits)
        for clause, edits in zip(clauses, edits_within([clause[:2] for clause in clauses], mirrored), strict=True)
    ]


def odds_toward(remarks: Sequence[Remark], readings: Sequence[str], models: Models) -> list[float]:
    """The classifier's log odds for the target."""
    verdicts = models["model"].classify(readings) if readings else ()
    odds = [verdict[r.scores.target] - verdict[r.scores.source] for r, verdict in zip(remarks, verdicts, strict=True)]
    return numpy.clip(odds, -MOST_ODDS, MOST_ODDS).tolist()


def read_tones(readings: Sequence[str], models: Models) -> list[dict[int, float]]:
    """The judge's log probability of each polarity."""
    before, after = TONE_FRAME
    asked = [Query(TONE_PROMPT, f"{before} {r}{after}", word) for r in readings for word in TONE_WORDS.values()]
    log_probs = numpy.reshape(models["judge"].score(asked), (-1, len(TONE_WORDS)))
    log_probs -= numpy.logaddexp.reduce(log_probs, axis=1, keepdims=True)
    return [dict(zip(TONE_WORDS, row, strict=True)) for row in log_probs.tolist()]


def describe_opinions(remarks: Sequence[Remark], models: Models) -> list[tuple[Features, ...]]:
    """For each clause, the features of its having the old opinion, the target's, and none."""
    if not remarks:
        return []
    readings = [remark.reading for remark in remarks]
    described = []
    for remark, odds, tones, background in zip(
        remarks,
        odds_toward(remarks, readings, models),
        read_tones(readings, models),
        background_scores(models["model"].classifier, readings),
        strict=True,
    ):
        none = {"bias": 1.0, "background": background, "neutral_tone": tones[0]}
        held = (_describe_held(remark, sign, odds, tones) for sign in (-1, 1))
        described.append((*held, none | describe_clause(remark.text, remark.clause)))
    return described


def _describe_held(remark: Remark, sign: int, odds: float, tones: dict[int, float]) -> Features:
    """What speaks for the clause's having the target's opinion, or with a `sign` of -1 the old one."""
    text, clause = remark.text, remark.clause
    cues = read_cues(text.string[clause.start : clause.end], clause.start)
    marked = sum(remark.scores.of(cue.feature) for cue in cues if not text.fixed.overlaps(cue.start, cue.end))
    return {
        "odds": sign * odds,
        "sure_odds": max(0.0, sign * odds - MOST_ODDS / 2),
        "marked": min(max(0.0, sign * marked), MOST_MARKED),
        "tone": tones[sign * remark.polarity],
        "is_praise": sign * remark.polarity > 0,
        "is_target": sign > 0,
    }


def opinions_of(groups: Sequence[Sequence[Remark]], models: Models) -> list[list[Opinion]]:
    found, remarks = [], [remark for group in groups for remark in group]
    for remark, options in zip(remarks, describe_opinions(remarks, models), strict=True):
        odds = numpy.exp([weigh("opinion", {"bias": 0.0, **option}) for option in options])
        # The models take "One star." for praise.
        found.append(Opinion(0.0, 1.0) if remark.is_only_rating else Opinion(*(odds[:2] / odds.sum()).tolist()))
    opinions = iter(found)
    return [[next(opinions) for _ in group] for group in groups]
