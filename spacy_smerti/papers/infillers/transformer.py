"""SMERTI-Transformer: a pre-norm encoder and decoder."""

import math

import torch
from torch import Tensor, nn

from ..vocabulary import PAD
from .network import EncoderDecoder

# With relative positions, what attention loses for each word of distance, in the most and the least near-sighted heads.
STEEPEST_SLOPE, GENTLEST_SLOPE = 2.0, 0.1


class Attention(nn.Module):
    """PyTorch's own layers can't be used: their inference path reads a bias on attention as a yes or no mask."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width)
        self.key_and_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, inputs: Tensor, bias: Tensor, memory: Tensor | None = None) -> Tensor:
        inputs = self.norm(inputs)
        parts = self.query(inputs), *self.key_and_value(inputs if memory is None else memory).chunk(2, -1)
        query, key, value = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        attended = nn.functional.scaled_dot_product_attention(query, key, value, bias)
        return self.output(attended.transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, width: int, feed_forward: int, heads: int, *, reads_memory: bool) -> None:
        super().__init__()
        self.attention = Attention(width, heads)
        self.memory_attention = Attention(width, heads) if reads_memory else None
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, feed_forward), nn.ReLU(), nn.Linear(feed_forward, width)
        )
        self.dropout = nn.Dropout()

    def forward(
        self, states: Tensor, bias: Tensor, memory: Tensor | None = None, padding: Tensor | None = None
    ) -> Tensor:
        states = states + self.dropout(self.attention(states, bias))
        if self.memory_attention is not None:
            states = states + self.dropout(self.memory_attention(states, padding, memory))
        return states + self.dropout(self.feed_forward(states))


class Transformer(EncoderDecoder):
    def __init__(
        self,
        words: int,
        *,
        width: int,
        encoder_depth: int,
        decoder_depth: int,
        feed_forward: int,
        heads: int,
        relative_positions: bool,
    ) -> None:
        super().__init__(words, width)
        self.heads = heads
        self.relative_positions = relative_positions
        self.encoder = nn.ModuleList(
            Layer(width, feed_forward, heads, reads_memory=False) for _ in range(encoder_depth)
        )
        self.encoder_norm = nn.LayerNorm(width)
        self.decoder = nn.ModuleList(Layer(width, feed_forward, heads, reads_memory=True) for _ in range(decoder_depth))

    def encode(self, source: Tensor) -> Tensor:
        states, bias = self._place(self.dropout(self.embed(source)))
        bias = bias + _hiding(source != PAD)
        for layer in self.encoder:
            states = layer(states, bias)
        return self.encoder_norm(states)

    def decode(self, inputs: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        states, bias = self._place(inputs)
        bias = bias + torch.full_like(bias, -math.inf).triu(1)
        padding = _hiding(present)
        for layer in self.decoder:
            states = layer(states, bias, memory, padding)
        return states

    def _place(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Tell the layers the order of `states`, by sinusoids added to them or by a bias on attention."""
        length, device = states.shape[1], states.device
        positions = torch.arange(length, device=device)
        if not self.relative_positions:
            angles = positions[:, None] * 10_000 ** -(torch.arange(0, self.width, 2, device=device) / self.width)
            return states + torch.cat([angles.sin(), angles.cos()], -1), states.new_zeros(1, 1, length, length)
        # Heads come in pairs, centred on the word before and the word after.
        heads = torch.arange(self.heads, device=device)[:, None, None]
        slopes = STEEPEST_SLOPE * (GENTLEST_SLOPE / STEEPEST_SLOPE) ** (heads // 2 / max(1, (self.heads - 1) // 2))
        distances = (positions - positions[:, None] - (heads % 2 * 2 - 1)).abs()
        return states, (-slopes * distances)[None]


def _hiding(present: Tensor) -> Tensor:
    return torch.where(present, 0.0, -math.inf)[:, None, None]
