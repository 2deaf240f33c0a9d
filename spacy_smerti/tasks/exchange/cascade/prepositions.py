"""Prepositions that the entity selects: "a flight to", but "a hotel in"."""

from collections.abc import Sequence

from spacy.tokens import Token

from ....core.edits import Edit
from ....core.tokens import offsets
from ....english.grammar.rewritable import PLAIN_PREPOSITIONS, prepositions_of
from ....english.words.casing import apply_case
from ....models.causal_lm import CausalLM, Query
from ...passages import Passage

# Other prepositions that are read in full, of those that the judge finds likeliest.
N_READ = 2
# In nats, how much better than the old one another must read, and how much of that must be due to the new entity.
MIN_GAIN, MIN_CHANGE = 1.0, 2.5
# How far the judge reads past the preposition, or past the entity if that follows it.
FOLLOWING = 2


def stale_prepositions(passages: Sequence[Passage], judge: CausalLM) -> list[list[Token]]:
    asked = [(index, token) for index, passage in enumerate(passages) for token in _prepositions(passage)]
    stale: list[list[Token]] = [[] for _ in passages]
    for (index, token), better in zip(
        asked, better_prepositions([(passages[i], t) for i, t in asked], judge), strict=True
    ):
        stale[index] += [token] if better else []
    return stale


def better_prepositions(places: Sequence[tuple[Passage, Token]], judge: CausalLM) -> list[str | None]:
    trials = [(index, word) for index, words in enumerate(_likely(places, judge)) for word in words]
    gains = _gains([(*places[index], word) for index, word in trials], judge)
    leading = [(gain, *trial) for gain, trial in zip(gains, trials, strict=True) if gain > MIN_GAIN]
    before = _gains([(places[index][0].original, places[index][1], word) for _, index, word in leading], judge)
    best: list[str | None] = [None] * len(places)
    for (gain, index, word), old_gain in sorted(zip(leading, before, strict=True)):
        if gain - old_gain > MIN_CHANGE:
            best[index] = word
    return best


def _prepositions(passage: Passage) -> list[Token]:
    text = passage.text
    found = {token.i: token for mention in passage.mentions for token in prepositions_of(mention)}
    untouched = (t for t in found.values() if not any(e.start <= t.idx < e.end for e in passage.edits))
    return [token for token in untouched if text.is_free(token) and passage.holds(offsets(token))]


def _likely(places: Sequence[tuple[Passage, Token]], judge: CausalLM) -> list[list[str]]:
    others = [sorted(PLAIN_PREPOSITIONS - {token.lower_}) for passage, token in places]
    queries = [
        _with(*place, word).alone(offsets(place[1])) for place, own in zip(places, others, strict=True) for word in own
    ]
    found = iter(judge.score(queries))
    return [[word for _, word in sorted([(-next(found), word) for word in own])[:N_READ]] for own in others]


def _gains(trials: Sequence[tuple[Passage, Token, str]], judge: CausalLM) -> list[float]:
    found = judge.score(
        [_phrase(each, t) for passage, t, word in trials for each in (_with(passage, t, word), passage)]
    )
    return [new - old for new, old in zip(found[::2], found[1::2], strict=True)]


def _with(passage: Passage, token: Token, word: str) -> Passage:
    edit = Edit(*offsets(token), apply_case(word, passage.text.case_at(token)), "fill")
    return passage._replace(edits=sorted([*passage.edits, edit]))


def _phrase(passage: Passage, token: Token) -> Query:
    objects = [mention.end - token.i - 1 for mention in passage.mentions if mention.root.head == token]
    return passage.alone(passage.through(offsets(token), max(objects, default=FOLLOWING)))
