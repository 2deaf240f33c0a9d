"""Models settle the doubts of a swap, and its edits are made again where they overrule a rule."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from ...core.candidates import Candidate, Doubt
from ...english.grammar.text import Text
from ...models.causal_lm import CausalLM, Query
from ..certainty import certainty_of
from ..fitted import Features, chance, weigh
from .referents import read_referents, reader_among

# In nats, the start that a rule's wording has over the other: for a "her" that may own the next word, and an article.
HEAD_START = {"her": 2.0, "article": 1.0}


def settled(texts: Sequence[Text], candidates: Sequence[Candidate], models: Sequence[CausalLM]) -> list[Candidate]:
    """What doubt remains is kept for the score."""
    return [
        candidate._replace(doubts=(), redo=None, certainty=_certainty(candidate, odds)) if candidate.redo else candidate
        for candidate, odds in weighed(texts, candidates, models)
    ]


def _certainty(candidate: Candidate, odds: Mapping[Doubt, float]) -> float:
    """A word that should have followed, but whose new form is unknown, is at best as likely right as wrong."""
    is_stale = any(doubt.kind == "unknown" for doubt in candidate.doubts)
    return min(certainty_of("swap", {**risks(candidate, odds), "bias": 0}), 0.5 if is_stale else 1.0)


def weighed(
    texts: Sequence[Text], first: Sequence[Candidate], models: Sequence[CausalLM]
) -> list[tuple[Candidate, dict[Doubt, float]]]:
    """One answer may raise new doubts: a "Mrs. Lee" who is someone else, and then whose "she" it is."""
    candidates, odds = list(first), [dict[Doubt, float]() for _ in first]
    while asked := [(n, doubt) for n, each in enumerate(candidates) for doubt in each.doubts if doubt not in odds[n]]:
        for (n, doubt), own in zip(asked, _odds([(texts[n], doubt) for n, doubt in asked], models), strict=True):
            odds[n][doubt] = own
        for n in {n for n, doubt in asked if (odds[n][doubt] > 0) != doubt.guess}:
            if redo := candidates[n].redo:
                candidates[n] = redo(odds[n])
    return list(zip(candidates, odds, strict=True))


def _odds(asked: Sequence[tuple[Text, Doubt]], models: Sequence[CausalLM]) -> list[float]:
    """The first model compares wordings, and one that the adapter is for says whom words mean."""
    questions = [pair for pair in asked if pair[1].answers]
    reader = reader_among(models) if questions else None
    read = dict(zip(questions, read_referents(questions, reader), strict=True)) if reader else {}
    queries = [Query("\n", *words) for _, doubt in asked for words in doubt.wordings]
    likelihoods = iter(models[0].score(queries) if models and queries else [0.0] * len(queries))

    def odds(text: Text, doubt: Doubt) -> float:
        sign = 1 if doubt.guess else -1
        if doubt.wordings:
            return round(sign * HEAD_START[doubt.kind] + next(likelihoods) - next(likelihoods), 3)
        if (text, doubt) in read:
            return weigh("referent", describe_reading(doubt, read[text, doubt]))
        # With no model to overrule it, a guess stands, however poor its kind is.
        return sign * max(sign * weigh("referent_by_rule", describe_guess(doubt)), 1e-3)

    return [odds(*pair) for pair in asked]


def describe_guess(doubt: Doubt) -> Features:
    """Real paragraphs have too few words of another sense to weigh the two guesses about those apart."""
    if doubt.kind == "word":
        return {"word": 1.0 if doubt.guess else -1.0}
    return {f"{doubt.kind}_{'follows' if doubt.guess else 'stays'}": 1.0}


def describe_reading(doubt: Doubt, odds: float) -> Features:
    """The model knows people better than the senses of a word."""
    return {**describe_guess(doubt), "word_read" if doubt.kind == "word" else "read": odds}


def risks(candidate: Candidate, odds: Mapping[Doubt, float]) -> Features:
    """How close the choices were, and what is left over. A word whose new form is unknown has even odds."""
    left = Counter(doubt.kind for doubt in candidate.doubts if odds[doubt] <= 0)
    return {
        "closeness": -sum(math.log(chance(abs(odds[doubt]))) for doubt in candidate.doubts if doubt.kind != "part"),
        "name_left": math.log1p(left["part"] + left["unknown"]),
        "pronoun_left": math.log1p(left["pronoun"]),
        "noun_left": math.log1p(left["noun"]),
    }
