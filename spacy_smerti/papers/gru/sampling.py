"""Letting the decoder run free in training: on words that it draws, or on distributions over words."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ..vocabulary import START, STOP
from .generator import Content, Generator
from .sequences import Run

# How many words longer than the batch's longest text a sample may be, for a "not" or a "never".
SPARE_WORDS = 2
# A cold softmax would give denormal numbers, which a CPU multiplies many times more slowly.
LOWEST_LOGIT = -30.0

# From the logits of a step, an id or a distribution over ids for each text.
Choose = Callable[[Tensor], Tensor]


class Sample(NamedTuple):
    """For each step: the decoder's state, its logits, what was chosen from them, and the vector of that."""

    states: Run
    logits: list[Tensor]
    choices: list[Tensor]
    words: Run


def draw(generator: Generator, content: Content, labels: Tensor, longest: int, choose: Choose) -> Sample:
    """Decode with `labels`. A soft sample ends where STOP is its likeliest word."""
    state, reminder = generator.begin(content, labels)
    vectors = [generator.embed(torch.full_like(labels, START))]
    states: list[Tensor] = []
    logits, choices = [], []
    lengths, going = torch.zeros_like(labels), torch.ones_like(labels, dtype=torch.bool)
    while len(states) < longest + SPARE_WORDS and going.any():
        state, attended = generator.step(vectors[-1] + reminder, state, content)
        states.append(attended)
        logits.append(generator.logits(attended))
        choices.append(choice := choose(logits[-1]))
        vectors.append(generator.embed(choice))
        stops = choice[:, STOP] == choice.detach().amax(-1) if choice.is_floating_point() else choice == STOP
        lengths, going = lengths + going, going & ~stops
    return Sample(Run(torch.stack(states, 1), lengths), logits, choices, Run(torch.stack(vectors[1:], 1), lengths))


def hard(logits: Tensor) -> Tensor:
    """`torch.multinomial` draws a number for every word of the vocabulary; this draws one for each row."""
    totals = logits.detach().softmax(-1).cumsum(-1)
    return torch.searchsorted(totals, torch.rand_like(totals[:, -1:]) * totals[:, -1:])[:, 0]


def soft(logits: Tensor, temperature: float) -> Tensor:
    """The softmax at `temperature`. Its gradient is not divided by that, or it would explode from word to word."""
    cooled = logits.clone()
    with torch.no_grad():
        cooled.sub_(logits.amax(-1, keepdim=True)).div_(temperature).clamp_(min=LOWEST_LOGIT)
    return cooled.softmax(-1)


def gumbel(logits: Tensor, temperature: float) -> Tensor:
    """A Gumbel-softmax sample: its likeliest word is a true draw from the logits."""
    return soft(logits - torch.rand_like(logits).log_().neg_().log_(), temperature)
