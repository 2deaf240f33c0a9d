"""Whether a clause's new wording flips its opinion, keeps its subject and reads well; and so a rewrite's score."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....core.candidates import Candidate, Models, Request
from ....core.edits import Edit, Ranges, edits_within
from ....english.grammar.clauses import clause_opening, read_clause
from ....english.grammar.cues import read_cues
from ....english.grammar.text import Text
from ....models.causal_lm import Query
from ...fitted import Features, chance, weigh
from ..rerating import contrary_ratings
from .background import background_scores
from .clause_features import describe_rewording
from .clause_opinions import MOST_MARKED, Opinion, Remark, odds_toward, opinions_of, read_tones, remarks_of
from .review_prompts import FLIPPING_PROMPTS, TONE_FRAME, TONE_PROMPT, to_flip

# A word that points this far from the target, in nats, is left over.
LEFT_OVER = 1.6
# The most that a wording's log probability counts for.
FLOOR = -16.0
# The chance that a result is kept with a rating that contradicts it, or with a name, a date or a price changed.
SPOILT = 0.02


class Flip(NamedTuple):
    remark: Remark
    edits: Sequence[Edit]

    @property
    def reading(self) -> str:
        return read_clause(self.remark.text, self.remark.clause, self.edits)


def flipping_query(remark: Remark, reading: str) -> Query:
    """How likely a reading is as the clause's opposite. A borrowed subject is given."""
    opening = clause_opening(remark.clause)
    context = f"{to_flip(remark.reading, remark.polarity)} {opening}".rstrip()
    return Query(FLIPPING_PROMPTS[remark.polarity], context, f" {reading[len(opening) :].lstrip()}")


def describe_flips(flips: Sequence[Flip], models: Models) -> list[Features]:
    """What the classifier, the markers and the judge's first reading say."""
    readings = [flip.reading for flip in flips]
    odds = odds_toward([flip.remark for flip in flips], readings, models)
    written = models["judge"].score([flipping_query(f.remark, new) for f, new in zip(flips, readings, strict=True)])
    described = []
    for (remark, _), new, own_odds, log_prob in zip(flips, readings, odds, written, strict=True):
        old = remark.reading
        before, after = ({cue.feature: remark.scores.of(cue.feature) for cue in read_cues(r)} for r in (old, new))
        wording = describe_rewording(old, new)
        described.append(
            {
                "odds": own_odds,
                "is_flipped": chance(own_odds),
                # No writer would think of a plain verdict.
                "written": 0.0 if "is_verdict" in wording else max(log_prob, FLOOR),
                "marked": max(-MOST_MARKED, min(sum(after.values()), MOST_MARKED)),
                "left_over": any(score < -LEFT_OVER and cue in before for cue, score in after.items()),
                "is_praise": remark.polarity > 0,
                **wording,
            }
        )
    return described


def read_flips(flips: Sequence[Flip], described: Sequence[Features], models: Models) -> list[Features]:
    """The same, with what the judge makes of each new clause alone."""
    if not flips:
        return []
    readings = [reading for flip in flips for reading in (flip.remark.reading, flip.reading)]
    tones = read_tones(readings, models)
    likelihoods = models["judge"].score([Query(TONE_PROMPT, TONE_FRAME[0], f" {r}") for r in readings])
    backgrounds = background_scores(models["model"].classifier, readings[1::2])
    read = []
    for index, (flip, features) in enumerate(zip(flips, described, strict=True)):
        old, new, polarity = tones[2 * index], tones[2 * index + 1], flip.remark.polarity
        gain = likelihoods[2 * index + 1] - likelihoods[2 * index]
        read.append(
            {
                **features,
                "background": backgrounds[index],
                "tone": new[polarity],
                "old_tone": new[-polarity],
                "tone_before": old[-polarity],
                "fall": min(gain, 0.0),
                "gain": min(max(gain, 0.0), 8.0),
            }
        )
    return read


class FlipJudge:
    """A text is right if each clause is: flipped well if it had the old opinion, and otherwise left alone."""

    needs = ("model", "judge")

    def score(
        self, requests: Sequence[Request[Text]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        groups = [remarks_of(r, models) if group else [] for r, group in zip(requests, candidates, strict=True)]
        versions = [
            [_by_clause(remarks, c.edits) for c in group] for remarks, group in zip(groups, candidates, strict=True)
        ]
        changed = [flip for group in versions for flips in group for flip in flips if _is_reworded(flip)]
        read = read_flips(changed, describe_flips(changed, models), models)
        chances = (chance(weigh("flip", features)) for features in read)
        return [
            [
                round(_chance_all_right(flips, opinions, chances) * _chance_rated(request, candidate, models), 3)
                for candidate, flips in zip(own, group, strict=True)
            ]
            for request, own, group, opinions in zip(
                requests, candidates, versions, opinions_of(groups, models), strict=True
            )
        ]


def _chance_all_right(flips: Sequence[Flip], opinions: Sequence[Opinion], chances: Iterator[float]) -> float:
    flipped = [next(chances) if _is_reworded(flip) else None for flip in flips]
    return math.prod(map(_chance_right, flips, opinions, flipped))


def _chance_rated(request: Request[Text], candidate: Candidate, models: Models) -> float:
    """Whether a rating or an emoticon of the new text, in a clause or not, goes against the target."""
    return SPOILT if contrary_ratings(request, models["model"], candidate.edits) else 1.0


def _by_clause(remarks: Sequence[Remark], edits: Sequence[Edit]) -> list[Flip]:
    return list(map(Flip, remarks, edits_within([remark.clause[:2] for remark in remarks], edits)))


def _is_reworded(flip: Flip) -> bool:
    rated = Ranges(edit[:2] for edit in flip.remark.rerated)
    return any(not rated.covers(edit.start, edit.end) for edit in flip.edits)


def _chance_right(flip: Flip, opinion: Opinion, flipped: float | None) -> float:
    fixed, rated = flip.remark.text.fixed, Ranges(edit[:2] for edit in flip.remark.rerated)
    if any(fixed.overlaps(*edit[:2]) and not rated.overlaps(*edit[:2]) for edit in flip.edits):
        return SPOILT
    return 1 - opinion.old if flipped is None else opinion.old * flipped
