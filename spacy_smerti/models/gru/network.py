"""The three networks: the generator that rewrites, its discriminator, and a classifier that checks results."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..vocabulary import PAD, START, STOP

# The scale of the first logits: low enough that the decoder starts as a unigram model.
STARTING_GAIN = 0.3
# Wider is a little more accurate, and takes time from the generator.
CLASSIFIER_WIDTH = 64


class Run(NamedTuple):
    """A vector for each word of some texts, padded on the right to (texts, steps, width)."""

    vectors: Tensor
    lengths: Tensor

    def reversed(self) -> "Run":
        steps = torch.arange(self.vectors.shape[1], device=self.lengths.device)
        return Run(self._at((self.lengths[:, None] - 1 - steps).clamp(min=0)), self.lengths)

    def read_by(self, gru: nn.GRU) -> Tensor:
        """The state of `gru` after each text's last vector."""
        return Run(gru(self.vectors)[0], self.lengths)._at(self.lengths[:, None] - 1)[:, 0]

    def _at(self, steps: Tensor) -> Tensor:
        return self.vectors.gather(1, steps[..., None].expand(-1, -1, self.vectors.shape[2]))


class Generator(nn.Module):
    """Every text that it reads or writes is a row of ids that ends with STOP, and then PAD."""

    def __init__(self, words: int, labels: int, word_width: int, content_width: int, label_width: int) -> None:
        super().__init__()
        state_width = content_width + label_width
        self.embedding = nn.Embedding(words, word_width)
        nn.init.normal_(self.embedding.weight, std=word_width**-0.5)
        self.label_embedding = nn.Embedding(labels, label_width)
        self.dropout = nn.Dropout()
        self.encoder = nn.GRU(word_width, content_width, batch_first=True)
        self.decoder = nn.GRU(word_width, state_width, batch_first=True)
        for gru in (self.encoder, self.decoder):
            _start_with_long_memory(gru)
        self.reminder = nn.Linear(state_width, word_width)
        self.output = nn.Sequential(nn.Linear(state_width, word_width), nn.LayerNorm(word_width))
        nn.init.constant_(self.output.get_parameter("1.weight"), STARTING_GAIN)
        self.word_bias = nn.Parameter(torch.zeros(words))

    def embed(self, words: Tensor) -> Tensor:
        """The vectors of ids, or the expected vectors of distributions over ids."""
        vectors = words @ self.embedding.weight if words.is_floating_point() else self.embedding(words)
        return self.dropout(vectors * math.sqrt(self.embedding.embedding_dim))

    def encode(self, words: Run) -> Tensor:
        """The content vector. Reading backwards leaves freshest what the decoder needs first."""
        return words.reversed().read_by(self.encoder)

    def read(self, ids: Tensor) -> Tensor:
        return self.encode(Run(self.embed(ids), lengths_of(ids)))

    def begin(self, content: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's first state, and a summary of it that is added to each of its inputs."""
        state = torch.cat([content, self.label_embedding(labels).tanh()], -1)
        return state, self.reminder(state)

    def step(self, vectors: Tensor, state: Tensor) -> Tensor:
        return self.decoder(vectors[:, None], state[None])[1][0]

    def force(self, content: Tensor, labels: Tensor, ids: Tensor) -> Run:
        """The state from which each of `ids` is to be written, given those before it."""
        state, reminder = self.begin(content, labels)
        previous = nn.functional.pad(ids[:, :-1], (1, 0), value=START)
        return Run(self.decoder(self.embed(previous) + reminder[:, None], state[None])[0], lengths_of(ids))

    def logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(self.output(states), self.embedding.weight, self.word_bias)

    def write_greedily(self, ids: Tensor, labels: Tensor, allowed: Tensor, steps: int) -> Tensor:
        """Up to `steps` ids for each text, from those `allowed` to it. What follows the first STOP means nothing."""
        state, reminder = self.begin(self.read(ids), labels)
        written = [torch.full_like(labels, START)]
        stopped = torch.zeros_like(labels, dtype=torch.bool)
        while len(written) <= steps and not stopped.all():
            state = self.step(self.embed(written[-1]) + reminder, state)
            written.append(self.logits(state).masked_fill(~allowed, -math.inf).argmax(-1))
            stopped |= written[-1] == STOP
        return torch.stack(written[1:], 1)


class Discriminator(nn.Module):
    """Gives the log odds that the decoder's states come from real text with a given label."""

    def __init__(self, labels: int, state_width: int, width: int) -> None:
        super().__init__()
        self.forwards = nn.GRU(state_width, width, batch_first=True)
        self.backwards = nn.GRU(state_width, width, batch_first=True)
        self.realism = nn.Linear(2 * width, 1)
        self.projection = nn.Linear(2 * width, labels, bias=False)

    def forward(self, states: Run, labels: Tensor) -> Tensor:
        features = torch.cat([states.read_by(self.forwards), states.reversed().read_by(self.backwards)], -1)
        return (self.realism(features) + self.projection(features).gather(1, labels[:, None]))[:, 0]


class Classifier(nn.Module):
    """A convolution over words. The discriminator can't serve: the states that it reads have been told a label."""

    def __init__(self, words: int, labels: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, CLASSIFIER_WIDTH, padding_idx=PAD)
        self.embedding.weight.data *= CLASSIFIER_WIDTH**-0.5
        self.window = nn.Linear(3 * CLASSIFIER_WIDTH, CLASSIFIER_WIDTH)
        self.output = nn.Linear(CLASSIFIER_WIDTH, labels)

    def forward(self, ids: Tensor) -> Tensor:
        windows = self.embedding(nn.functional.pad(ids, (1, 1), value=PAD).unfold(1, 3, 1)).flatten(2)
        return self.output((self.window(windows).relu() * (ids != PAD)[..., None]).amax(1))


class GRUNetworks(nn.Module):
    def __init__(
        self,
        words: int,
        labels: int,
        *,
        word_width: int,
        content_width: int,
        label_width: int,
        discriminator_width: int,
    ) -> None:
        super().__init__()
        self.generator = Generator(words, labels, word_width, content_width, label_width)
        self.discriminator = Discriminator(labels, content_width + label_width, discriminator_width)
        self.classifier = Classifier(words, labels)

    @property
    def device(self) -> torch.device:
        return self.generator.word_bias.device

    def start_from_frequencies(self, occurrences: Sequence[int]) -> None:
        self.generator.word_bias.data = (torch.tensor(occurrences) + 0.01).log().log_softmax(0)


def lengths_of(ids: Tensor) -> Tensor:
    return (ids != PAD).sum(1)


def _start_with_long_memory(gru: nn.GRU) -> None:
    """Bias the update gates to hold a state for up to a sentence's length, or copying takes far longer to learn."""
    _, update, _ = gru.get_parameter("bias_hh_l0").data.chunk(3)
    update.uniform_(1, 10).log_()
