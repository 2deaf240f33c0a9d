"""Where a rule can't tell, the judge compares the two readings. What doubt remains is kept for the score."""

import math
from collections.abc import Iterator, Sequence

from ...core.candidates import Candidate, Doubt, Request
from ...english.grammar.text import Text
from ...models.causal_lm import CausalLM, Query
from ..fitted import chance
from .claims import with_readings


def settled(
    requests: Sequence[Request[Text]], candidates: Sequence[Candidate], judge: CausalLM | None
) -> list[Candidate]:
    doubts = [doubt for candidate in candidates for doubt in candidate.doubts]
    odds = iter(_odds(doubts, judge) if judge and doubts else [doubt.odds for doubt in doubts])
    return [_settle(request.text, each, odds) for request, each in zip(requests, candidates, strict=True)]


def _odds(doubts: Sequence[Doubt], judge: CausalLM) -> list[float]:
    queries = [Query("\n", *words) for doubt in doubts for pair in doubt.tests for words in pair]
    found = iter(judge.score(queries))
    return [round(doubt.odds + sum(next(found) - next(found) for _ in doubt.tests), 3) for doubt in doubts]


def _settle(text: Text, candidate: Candidate, odds: Iterator[float]) -> Candidate:
    if not candidate.doubts:
        return candidate
    weighed = [(doubt, next(odds)) for doubt in candidate.doubts]
    overruled = [doubt for doubt, own in weighed if own < 0]
    return candidate._replace(
        edits=with_readings(text, candidate.edits, overruled) if overruled else candidate.edits,
        doubts=(),
        certainty=math.prod(chance(abs(own)) for _, own in weighed),
    )
