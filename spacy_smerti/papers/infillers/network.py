"""What the two networks share: the embeddings, the decoder's input and the output layer.

The encoder reads a text with one symbol for each gap. The decoder writes the words of the gaps, left to right, and
not the text between them, which can't change. With each word it decides whether that gap is now full.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..vocabulary import GAP, PAD

# The scale of the first logits. At 1 their noise drowns the unigram start; near 0 little gradient gets through.
STARTING_GAIN = 0.3


class DecoderInputs(NamedTuple):
    """What the decoder is told before each word that it writes. Each tensor is (texts, steps)."""

    previous_word: Tensor
    gap_position: Tensor
    opens_gap: Tensor


class EncoderDecoder(nn.Module):
    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = nn.Embedding(words, width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        # A gap's vector starts as its context alone, and the word that ended the gap before starts out muted.
        nn.init.zeros_(self.embedding.weight[GAP])
        self.opening = nn.Embedding.from_pretrained(torch.zeros(2, width), freeze=False)
        self.previous_gain = nn.Embedding.from_pretrained(torch.tensor([[1.0], [0.0]]).repeat(1, width), freeze=False)
        self.dropout = nn.Dropout()
        self.norm = nn.LayerNorm(width)
        nn.init.constant_(self.norm.weight, STARTING_GAIN)
        self.word_bias = nn.Parameter(torch.zeros(words))
        self.closing = nn.Linear(width, width + 1)

    def encode(self, source: Tensor) -> Tensor:
        """A vector for each id of `source`, which is padded on the right."""
        raise NotImplementedError

    def decode(self, inputs: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        """A vector for each of `inputs`, from those up to it and the positions of `memory` that are `present`."""
        raise NotImplementedError

    def parameter_groups(self) -> Sequence[tuple[list[nn.Parameter], float]]:
        """The parameters, grouped by what their learning rate is multiplied by."""
        return [(list(self.parameters()), 1.0)]

    def start_from_frequencies(self, occurrences: Sequence[int]) -> None:
        """Begin as a unigram model. Otherwise the first few hundred steps bend every embedding to become one."""
        self.word_bias.data = (torch.tensor(occurrences) + 0.01).log().log_softmax(0)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) * math.sqrt(self.width)

    def states(self, source: Tensor, memory: Tensor, steps: DecoderInputs) -> Tensor:
        gaps = memory.gather(1, steps.gap_position[..., None].expand(-1, -1, self.width))
        previous = self.embed(steps.previous_word) * self.previous_gain(steps.opens_gap)
        inputs = previous + self.opening(steps.opens_gap) + gaps
        return self.norm(self.decode(self.dropout(inputs), memory, source != PAD))

    def word_logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.embedding.weight, self.word_bias)

    def closing_logits(self, states: Tensor, words: Tensor | None = None) -> Tensor:
        """The log odds that a word fills its gap up: for one word to each state, or else for all words.

        An end symbol would take a further decoder step for each guess, where this prices all of them at once.
        """
        projected = self.closing(states)
        query, bias = projected[:, :-1], projected[:, -1]
        if words is None:
            return query @ self.embedding.weight.T + bias[:, None]
        return (query * self.embedding(words)).sum(-1) + bias
