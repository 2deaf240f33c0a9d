"""A pretrained causal language model, as a writer or a judge."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from thinc.api import Model

from .causal_lm_weights import CausalLMWeights
from .pretrained import PretrainedShim

# A judge repeats its engine's questions, often after their tokens have been dropped, so this many answers are kept.
MAX_ANSWERS = 50_000


class Query(NamedTuple):
    """How likely is `continuation`, after `prompt` and `context`? A space between two belongs to the second."""

    prompt: str
    context: str
    continuation: str = ""


class CausalLM(Model[Sequence[Query], list[float]]):
    """Maps queries to log probabilities. What it has read of late costs nothing to ask about again."""

    def __init__(self, name: str | None) -> None:
        self.shim = PretrainedShim(name or "", CausalLMWeights)
        super().__init__("causal_lm", _forward, shims=[self.shim])
        # None leaves the choice to the preset.
        self.source = name
        self._defaults: dict[str, CausalLM] = {}

    def or_else(self, name: str) -> "CausalLM":
        """This model if it was given a name, and otherwise the one of that name."""
        if self.source:
            return self
        if name not in self._defaults:
            self._defaults[name] = CausalLM(name)
            self._defaults[name].shim.target_device = self.shim.target_device
        return self._defaults[name]

    @property
    def weights(self) -> CausalLMWeights:
        return self.shim.weights

    def load(self) -> None:
        self.weights.network.eval()

    def to_disk(self, path: str | Path) -> None:
        self.shim.to_disk(path)

    def from_disk(self, path: str | Path) -> "CausalLM":
        self.shim.from_disk(path)
        return self

    def score(self, queries: Sequence[Query]) -> list[float]:
        answers = self.weights.answers
        found = {query: answers.get(query) for query in queries}
        asked = [query for query, answer in found.items() if answer is None]
        fresh = dict(zip(asked, self._score(asked), strict=True))
        if len(answers) > MAX_ANSWERS:
            answers.clear()
        answers.update(fresh)
        return [answer if (answer := found[query]) is not None else fresh[query] for query in queries]

    def _score(self, queries: Sequence[Query]) -> list[float]:
        encoded = self.encode(queries)
        # In this order a text's rows are neighbours, and attend to little but their own tokens.
        order = sorted(range(len(queries)), key=lambda index: encoded[index])
        found = dict(zip(order, self.weights.score([encoded[index] for index in order]), strict=True))
        return [math.fsum(found[index]) for index in range(len(queries))]

    def next_pieces(self, queries: Sequence[Query], count: int) -> list[dict[str, float]]:
        """The likeliest tokens after each context, with their log probabilities."""
        found = self.weights.likeliest([context for context, _ in self.encode(queries)], count)
        return [dict(zip(self._pieces(list(best)), best.values(), strict=True)) for best in found]

    def first_pieces(self, words: Sequence[str]) -> list[str]:
        """The token that each word starts with, as `next_pieces` names it."""
        return self._pieces([ids[0] if ids else 0 for ids in self.weights.encode([f" {word}" for word in words])])

    def whole_word(self, piece: str) -> str:
        """The word that a token is, if it starts with a space."""
        spelt = self.weights.tokenizer.convert_tokens_to_string(["a", piece])
        return spelt[2:] if spelt.startswith("a ") else ""

    def _pieces(self, ids: Sequence[int]) -> list[str]:
        return [piece or "" for piece in self.weights.tokenizer.convert_ids_to_tokens(list(ids))]

    def encode(self, queries: Sequence[Query]) -> list[tuple[list[int], list[int]]]:
        """Each query's tokens before its continuation, and of it. An overlong one loses its ends."""
        weights, quarter = self.weights, self.weights.max_tokens // 4
        prompts = list(dict.fromkeys(query.prompt for query in queries))
        parts = list(dict.fromkeys(part for query in queries for part in query[1:]))
        starts = dict(zip(prompts, weights.encode(prompts, is_start=True), strict=True))
        ids = dict(zip(parts, weights.encode(parts), strict=True))
        return [((starts[q.prompt] + ids[q.context])[-3 * quarter :], ids[q.continuation][:quarter]) for q in queries]


def _forward(model: CausalLM, queries: Sequence[Query], is_train: bool) -> tuple[list[float], Callable]:
    return model.score(queries), lambda gradient: []
