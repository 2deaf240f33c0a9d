"""Running a network over a batch: with the answers given, or writing greedily."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ..vocabulary import GAP, PAD, START
from .network import DecoderInputs, EncoderDecoder

# A fill ends here if the model never ends it. The paper's whole texts are no longer.
MAX_FILL_WORDS = 20


class Forced(NamedTuple):
    """One row for each word of each answer of a batch, in order."""

    words: Tensor
    closes: Tensor
    word_logits: Tensor
    closing_logits: Tensor

    def log_probabilities(self) -> Tensor:
        words = self.word_logits.log_softmax(-1).gather(1, self.words[:, None])[:, 0]
        return words + logsigmoid(torch.where(self.closes, self.closing_logits, -self.closing_logits))


class GreedyFill(NamedTuple):
    """The greedy fill of one gap, and the log probability of each word of the vocabulary as the whole fill."""

    text_index: int
    words: list[int]
    log_probability: float
    single_words: Tensor


@dataclass
class _Script:
    """The decoder's steps for one text, as far as they are known."""

    source: Sequence[int]
    words: list[int] = field(default_factory=list)
    closes: list[bool] = field(default_factory=list)

    def steps(self) -> list[tuple[int, int, bool]]:
        """The step before each word written, and one more unless the last gap is full."""
        gaps = (position for position, word in enumerate(self.source) if word == GAP)
        steps = []
        gap: int | None = None
        for previous, opens in zip([START, *self.words], [True, *self.closes], strict=True):
            gap = next(gaps, None) if opens else gap
            if gap is not None:
                steps.append((previous, gap, opens))
        return steps

    def is_finished(self) -> bool:
        return sum(self.closes) == self.source.count(GAP)


def force(
    network: EncoderDecoder, sources: Sequence[Sequence[int]], answers: Sequence[Sequence[Sequence[int]]]
) -> Forced:
    """What the network predicts at each word of the given answers: a list of ids, not empty, for each gap."""
    scripts = [_Script(source) for source in sources]
    for script, fills in zip(scripts, answers, strict=True):
        for fill in fills:
            script.words += fill
            script.closes += [False] * (len(fill) - 1) + [True]
    source = _pad(network, sources, PAD)
    steps = _steps(network, scripts)
    # No gap is at position 0, so that marks padding. The output layer is the dearest part, and padding skips it.
    states = network.states(source, network.encode(source), steps)[steps.gap_position > 0]
    words = source.new_tensor([word for script in scripts for word in script.words])
    closes = source.new_tensor([closes for script in scripts for closes in script.closes]).bool()
    return Forced(words, closes, network.word_logits(states), network.closing_logits(states, words))


def write_greedily(network: EncoderDecoder, sources: Sequence[Sequence[int]], writable: Tensor) -> Iterator[GreedyFill]:
    """Fill every gap with the likeliest `writable` word at each step. A text's fills come in order."""
    scripts = [_Script(source) for source in sources]
    source = _pad(network, sources, PAD)
    memory = network.encode(source)
    unfinished: dict[int, GreedyFill] = {}
    while active := [index for index, script in enumerate(scripts) if not script.is_finished()]:
        steps = _steps(network, [scripts[index] for index in active])
        states = network.states(source[active], memory[active], steps)[:, -1]
        words, closing = network.word_logits(states).log_softmax(-1), network.closing_logits(states)
        single_words = words + logsigmoid(closing)
        best = words.masked_fill(~writable, -math.inf).argmax(-1, keepdim=True)
        chosen = (best, words.gather(1, best), closing.gather(1, best))
        rows = zip(active, single_words, *(column[:, 0].tolist() for column in chosen), strict=True)
        for index, singles, word, log_probability, odds in rows:
            fill = unfinished.pop(index, None) or GreedyFill(index, [], 0.0, singles)
            closes = odds >= 0 or len(fill.words) + 1 == MAX_FILL_WORDS
            log_probability += fill.log_probability + logsigmoid(torch.tensor(odds if closes else -odds)).item()
            fill = fill._replace(words=[*fill.words, word], log_probability=log_probability)
            scripts[index].words.append(word)
            scripts[index].closes.append(closes)
            if closes:
                yield fill
            else:
                unfinished[index] = fill


def _steps(network: EncoderDecoder, scripts: Sequence[_Script]) -> DecoderInputs:
    return DecoderInputs(*_pad(network, [script.steps() for script in scripts], (PAD, 0, False)).unbind(-1))


def _pad(network: EncoderDecoder, rows: Sequence[Sequence], filler: object) -> Tensor:
    length = max(map(len, rows))
    padded = [[*row, *[filler] * (length - len(row))] for row in rows]
    return torch.tensor(padded, dtype=torch.long, device=network.word_bias.device)
