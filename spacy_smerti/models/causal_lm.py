"""A pretrained causal language model, as a writer or a judge."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from thinc.api import Model

from ..core.errors import SmertiError
from .adapters import Adapter, read_adapter
from .causal_lm_weights import CausalLMWeights
from .editor import Editor
from .pretrained import PretrainedShim


class Query(NamedTuple):
    """How likely is `continuation`, after `prompt` and `context`? A space between two belongs to the second."""

    prompt: str
    context: str
    continuation: str = ""


class CausalLM(Model[Sequence[Query], list[float]]):
    """Maps queries to log probabilities. What it has read of late costs nothing to ask about again."""

    def __init__(self, name: str | None, adapter: str | None = None) -> None:
        self.shim = PretrainedShim(name or "", CausalLMWeights)
        super().__init__("causal_lm", _forward, shims=[self.shim])
        # None leaves the choice to the preset, and to the task.
        self.source, self.adapter_source = name, adapter
        self._defaults: dict[str, CausalLM] = {}

    def or_else(self, name: str) -> "CausalLM":
        """This model if it was given a name, and otherwise the one of that name."""
        if self.source:
            return self
        if name not in self._defaults:
            self._defaults[name] = CausalLM(name, self.adapter_source)
            self._defaults[name].shim.target_device = self.shim.target_device
        return self._defaults[name]

    @property
    def weights(self) -> CausalLMWeights:
        return self.shim.weights

    @cached_property
    def own_adapter(self) -> Adapter | None:
        """The one that the config names. A saved pipeline sets its own copy here."""
        return read_adapter(Path(self.adapter_source)) if self.adapter_source else None

    def load(self) -> None:
        adapter = self.own_adapter
        self.weights.network.eval()
        if adapter and not adapter.fits(self.weights.network):
            raise SmertiError(
                f"The adapter {self.adapter_source!r} was trained for another model than {self.source!r}. "
                "Name that model beside it, or train it again."
            )

    def editor(self, shipped: Adapter, worked_pairs: str) -> Editor:
        """With its own adapter; else with the task's, if that is for this model; else shown the task's worked pairs."""
        fitting = shipped if shipped.fits(self.weights.network) else None
        return Editor(self.weights, self.own_adapter or fitting, worked_pairs)

    def to_disk(self, path: str | Path) -> None:
        self.shim.to_disk(path)

    def from_disk(self, path: str | Path) -> "CausalLM":
        self.shim.from_disk(path)
        return self

    def score(self, queries: Sequence[Query]) -> list[float]:
        return self.weights.remembered(queries, self._score)

    def _score(self, queries: Sequence[Query]) -> list[float]:
        return [math.fsum(each.log_prob for each in row) for row in self.weights.read(self.encode(queries))]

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
