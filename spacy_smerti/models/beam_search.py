"""The likeliest ways for a causal language model to write a line, other than by copying one."""

from collections.abc import Sequence
from typing import NamedTuple

from .causal_lm import CausalLM, Query

WIDTH = 4
# A beam is dropped when it falls this many nats behind the best. The copy, which often leads, is set back a little.
MARGIN, HANDICAP = 3.0, 1.5
# A line may have this many tokens more than the copy.
EXTRA_TOKENS = 8


class Beam(NamedTuple):
    log_prob: float
    ids: tuple[int, ...] = ()
    text: str = ""


class _Line:
    def __init__(self, context: list[int], copy: list[int], copied: str) -> None:
        self.context, self.copy, self.copied = context, tuple(copy), copied
        self.live, self.done = [Beam(0.0)], list[Beam]()

    def advance(self, extended: Sequence[Beam]) -> None:
        distinct: dict[str, Beam] = {}
        for beam in sorted(extended, key=lambda beam: -beam.log_prob):
            if beam.ids != self.copy and "\n" not in beam.text and len(beam.ids) <= len(self.copy) + EXTRA_TOKENS:
                distinct.setdefault(beam.text.lower(), beam)
        beams = list(distinct.values())[:WIDTH]
        best = max((beam.log_prob - HANDICAP * self._copies(beam) for beam in beams + self.done), default=0.0)
        beams = [beam for beam in beams if beam.log_prob > best - MARGIN]
        self.done += filter(self._is_ended, beams)
        self.live = [beam for beam in beams if not self._is_ended(beam)]

    def _copies(self, beam: Beam) -> bool:
        return beam.ids == self.copy[: len(beam.ids)]

    def _is_ended(self, beam: Beam) -> bool:
        stop = self.copied[-1]
        return beam.text.endswith(stop) and beam.text.count(stop) >= self.copied.count(stop)


def other_lines(model: CausalLM, queries: Sequence[Query]) -> list[list[str]]:
    """For each query, lines that could stand in its continuation's place and end in the same mark, likeliest first."""
    weights = model.weights
    lines = [_Line(*ids, query.continuation) for ids, query in zip(model.encode(queries), queries, strict=True)]
    special = set(weights.tokenizer.all_special_ids)
    while rows := [(line, beam) for line in lines for beam in line.live]:
        extended: dict[_Line, list[Beam]] = {line: [] for line, _ in rows}
        found = weights.likeliest([[*line.context, *beam.ids] for line, beam in rows], WIDTH + 1)
        for (line, beam), likeliest in zip(rows, found, strict=True):
            for token, log_prob in likeliest.items():
                if token not in special:
                    ids = (*beam.ids, token)
                    extended[line].append(Beam(beam.log_prob + log_prob, ids, weights.tokenizer.decode(ids)))
        for line, beams in extended.items():
            line.advance(beams)
    return [[beam.text for beam in sorted(line.done, key=lambda beam: -beam.log_prob)] for line in lines]
