"""SMERTI-RNN: a bidirectional GRU encoder, and a GRU decoder with Luong's dot attention."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ..vocabulary import PAD
from .network import EncoderDecoder


class RNN(EncoderDecoder):
    def __init__(self, words: int, *, width: int, encoder_depth: int, decoder_depth: int, decoder_rate: float) -> None:
        super().__init__(words, width)
        self.decoder_rate = decoder_rate
        self.encoder = nn.GRU(width, width, encoder_depth, batch_first=True, bidirectional=True)
        self.decoder = nn.GRU(width, width, decoder_depth, batch_first=True)
        self.combine = nn.Linear(2 * width, width)

    def encode(self, source: Tensor) -> Tensor:
        lengths = (source != PAD).sum(1).cpu()
        packed = pack_padded_sequence(self.dropout(self.embed(source)), lengths, batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.encoder(packed)[0], batch_first=True)
        forward, backward = states.chunk(2, -1)
        return forward + backward

    def decode(self, inputs: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        # The encoder's state at START has read the whole text, backwards.
        start = memory[:, 0].expand(self.decoder.num_layers, -1, -1).contiguous()
        states, _ = self.decoder(inputs, start)
        weights = (states @ memory.transpose(1, 2)).masked_fill(~present[:, None], -math.inf).softmax(-1)
        return self.combine(torch.cat([states, weights @ memory], -1)).tanh()

    def parameter_groups(self) -> Sequence[tuple[list[nn.Parameter], float]]:
        rest = [weight for name, weight in self.named_parameters() if not name.startswith("encoder.")]
        return [(list(self.encoder.parameters()), 1.0), (rest, self.decoder_rate)]
