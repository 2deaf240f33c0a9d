"""The editor: a causal language model that rewrites a text by copying it, and says of each word whether it would."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from .adapters import Adapter
from .causal_lm_weights import CausalLMWeights
from .prefix_tree import Verdict

# The search for a fill follows this many beginnings, of up to so many tokens.
WIDTH, MAX_FILL_TOKENS = 4, 8
# The tokens that it tries at each step. Many of them copy, or are barred.
N_TOKENS = 12
# In nats, what each of the head's log odds costs a fill, above those of a word that is surely sound.
HEAD_WEIGHT, SOUND_ODDS = 0.5, -3.0
_WORD_GOES_ON = re.compile(r"[\w'’]")


class Response(NamedTuple):
    """A prompt, and what answers it, in pieces that each bring their own space."""

    prompt: str
    pieces: tuple[str, ...] = ()


class Judgement(NamedTuple):
    """What the editor makes of one piece."""

    log_prob: float
    # Once it has read the piece: the log odds that it is stale. None for the last piece, and without an adapter.
    stale_odds: float | None


class Blank(NamedTuple):
    """The end of a response, where words are to be written that lead on to `following`."""

    response: Response
    following: str
    # Whether a fill may begin so, and whether it may be so as a whole.
    may_begin: Callable[[str], bool]
    may_be: Callable[[str], bool]
    # No fill is wanted that has less merit than this, or is so many nats behind the best.
    least: float
    margin: float
    # The words that stand there, if a fill is to reword them all. It may then be as long, and the head reads each word.
    draft: str = ""


class Editor:
    def __init__(self, weights: CausalLMWeights, adapter: Adapter | None, worked_pairs: str) -> None:
        """Without an adapter, the model learns its task from `worked_pairs`, before each prompt."""
        self._weights, self._adapter = weights, adapter
        self._opening = "" if adapter else worked_pairs

    def read(self, responses: Sequence[Response]) -> list[list[Judgement]]:
        keys = [(self._adapter, response) for response in responses]
        return self._weights.remembered(keys, lambda asked: self._read([response for _, response in asked]))

    def _read(self, responses: Sequence[Response]) -> list[list[Judgement]]:
        encoded = self._encode(responses)
        rows = self._weights.read([(prompt, [*chain(*pieces)]) for prompt, pieces in encoded], self._adapter)
        return [
            [
                Judgement(math.fsum(each.log_prob for each in row[start:end]), row[end].odds if row[end:] else None)
                for start, end in pairwise(accumulate(map(len, pieces), initial=0))
            ]
            for row, (_, pieces) in zip(rows, encoded, strict=True)
        ]

    def first_tokens(self, responses: Sequence[Response], options: Sequence[Sequence[str]]) -> list[list[float]]:
        """How likely each response is to go on with the first token of each of its options. That needs no pass."""
        asked = [
            (context, ids[:1])
            for context, own in zip(self._contexts(responses), options, strict=True)
            for ids in self._weights.encode(own)
        ]
        found = iter(self._weights.read(asked, self._adapter))
        return [[sum(each.log_prob for each in next(found)) for _ in own] for own in options]

    def write(self, blanks: Sequence[Blank]) -> list[dict[str, float]]:
        """Fills for each blank, best first, with the merit of writing them and then going on."""
        contexts = self._contexts([blank.response for blank in blanks])
        searches = [_Beams(*pair, self._weights) for pair in zip(blanks, contexts, strict=True)]
        while beams := [(search, ids) for search in searches for ids in search.live]:
            rows = [[*search.context, *ids] for search, ids in beams]
            likeliest = self._weights.likeliest(rows, N_TOKENS, self._adapter)
            endings = self._weights.read([(r, s.end) for r, (s, _) in zip(rows, beams, strict=True)], self._adapter)
            for (search, ids), tokens, ending in zip(beams, likeliest, endings, strict=True):
                search.extend(ids, tokens, ending)
            for search in searches:
                search.prune()
        return [dict(sorted(search.fills.items(), key=lambda fill: -fill[1])) for search in searches]

    def _contexts(self, responses: Sequence[Response]) -> list[list[int]]:
        return [[*prompt, *chain(*pieces)] for prompt, pieces in self._encode(responses)]

    def _encode(self, responses: Sequence[Response]) -> list[tuple[list[int], list[list[int]]]]:
        """An overlong prompt loses its start, and the pieces of an overlong answer their ends."""
        weights, half = self._weights, self._weights.max_tokens // 2 - MAX_FILL_TOKENS
        prompts = list(dict.fromkeys(response.prompt for response in responses))
        pieces = list(dict.fromkeys(piece for response in responses for piece in response.pieces))
        starts = dict(zip(prompts, weights.encode([self._opening + p for p in prompts], is_start=True), strict=True))
        ids = dict(zip(pieces, weights.encode(pieces), strict=True))
        return [(starts[prompt][-half:], _shortened([ids[piece] for piece in own], half)) for prompt, own in responses]


def merit(log_prob: float, stale_odds: float | None) -> float:
    """A fill's log probability, less what the head holds against it once it has read it."""
    return log_prob if stale_odds is None else log_prob - HEAD_WEIGHT * max(0.0, stale_odds - SOUND_ODDS)


def _shortened(pieces: list[list[int]], most: int) -> list[list[int]]:
    return [
        ids[: max(0, most - start)] for ids, start in zip(pieces, accumulate(map(len, pieces), initial=0), strict=False)
    ]


class _Beams:
    def __init__(self, blank: Blank, context: list[int], weights: CausalLMWeights) -> None:
        self.blank, self.context, self._tokenizer = blank, context, weights.tokenizer
        following, draft = weights.encode([blank.following, blank.draft])
        self.end = following[:1]
        self._most_tokens = min(len(draft) + MAX_FILL_TOKENS, weights.max_tokens - len(context))
        self.live: dict[tuple[int, ...], float] = {(): 0.0}
        self.fills: dict[str, float] = {}
        self._longer: dict[tuple[int, ...], float] = {}

    def extend(self, ids: tuple[int, ...], tokens: dict[int, float], ending: Sequence[Verdict]) -> None:
        so_far, blank = self.live[ids], self.blank
        if blank.may_be(words := self._spell(ids)):
            own = so_far + sum(merit(*verdict) for verdict in ending)
            self.fills[words] = max(round(own, 4), self.fills.get(words, -math.inf))
        odds = ending[0].odds if ending and blank.draft and words[-1:].isalpha() else None
        for token, log_prob in tokens.items() if len(ids) < self._most_tokens else ():
            if (blank.draft or [token] != self.end) and blank.may_begin(longer := self._spell((*ids, token))):
                ends_word = not _WORD_GOES_ON.match(longer, len(words))
                self._longer[(*ids, token)] = round(so_far + merit(log_prob, odds if ends_word else None), 4)

    def prune(self) -> None:
        ranked = sorted(self._longer.items(), key=lambda beam: -beam[1])[:WIDTH]
        least = max([self.blank.least, *(log_prob - self.blank.margin for log_prob in self.fills.values())])
        self.live, self._longer = {ids: log_prob for ids, log_prob in ranked if log_prob > least}, {}

    def _spell(self, ids: Sequence[int]) -> str:
        # After the token before them, so that a leading space shows.
        decode = self._tokenizer.decode
        return decode([self.context[-1], *ids])[len(decode(self.context[-1:])) :]
