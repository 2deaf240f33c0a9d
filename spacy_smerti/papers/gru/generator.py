"""The encoder and the decoder that all three rewriters share, and what each baseline adds to them."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..vocabulary import START, STOP
from .sequences import Run, lengths_of

# The scale of the first logits: low enough that the decoder starts as a unigram model.
STARTING_GAIN = 0.3


class Content(NamedTuple):
    """What the encoder tells the decoder about some texts."""

    vector: Tensor
    # For attention: the encoder's state at each word, and the key by which it is found.
    memory: tuple[Run, Tensor] | None = None


class Generator(nn.Module):
    """Every text that it reads or writes is a row of ids that ends with STOP, and then PAD."""

    def __init__(self, words: int, labels: int, word_width: int, content_width: int, label_width: int) -> None:
        super().__init__()
        self.state_width = content_width + label_width
        self.embedding = nn.Embedding(words, word_width)
        nn.init.normal_(self.embedding.weight, std=word_width**-0.5)
        self.label_embedding = nn.Embedding(labels, label_width)
        self.dropout = nn.Dropout()
        self.encoder = _gru(word_width, content_width)
        self.decoder = _gru(word_width, self.state_width)
        self.reminder = nn.Linear(self.state_width, word_width)
        self.output = nn.Sequential(nn.Linear(self.state_width, word_width), nn.LayerNorm(word_width))
        nn.init.constant_(self.output.get_parameter("1.weight"), STARTING_GAIN)
        self.word_bias = nn.Parameter(torch.zeros(words))

    def embed(self, words: Tensor) -> Tensor:
        """The vectors of ids, or the expected vectors of distributions over ids."""
        return self.dropout(look_up(self.embedding, words) * math.sqrt(self.embedding.embedding_dim))

    def encode(self, words: Run, labels: Tensor) -> Content:
        """`labels` are the texts' own. Reading backwards leaves freshest what the decoder needs first."""
        return Content(words.reversed().through(self.encoder).last())

    def read(self, ids: Tensor, labels: Tensor) -> Content:
        return self.encode(Run(self.embed(ids), lengths_of(ids)), labels)

    def begin(self, content: Content, labels: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's first state, and a summary of it that is added to each of its inputs."""
        state = torch.cat([content.vector, self.label_embedding(labels).tanh()], -1)
        return state, self.reminder(state)

    def step(self, vectors: Tensor, state: Tensor, content: Content) -> tuple[Tensor, Tensor]:
        """The next state, as the decoder goes on from it and as `logits` takes it."""
        states, last = self.decoder(vectors[:, None], state[None])
        return last[0], self.attend(states, content)[:, 0]

    def force(self, content: Content, labels: Tensor, ids: Tensor) -> Run:
        """The state from which each of `ids` is to be written, given those before it."""
        state, reminder = self.begin(content, labels)
        previous = nn.functional.pad(ids[:, :-1], (1, 0), value=START)
        states, _ = self.decoder(self.embed(previous) + reminder[:, None], state[None])
        return Run(self.attend(states, content), lengths_of(ids))

    def attend(self, states: Tensor, content: Content) -> Tensor:
        return states

    def logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(self.output(states), self.embedding.weight, self.word_bias)

    def write_greedily(self, content: Content, labels: Tensor, allowed: Tensor, steps: int) -> Tensor:
        """Up to `steps` ids for each text, from those `allowed` to it. What follows the first STOP means nothing."""
        state, reminder = self.begin(content, labels)
        written = [torch.full_like(labels, START)]
        stopped = torch.zeros_like(labels, dtype=torch.bool)
        while len(written) <= steps and not stopped.all():
            state, attended = self.step(self.embed(written[-1]) + reminder, state, content)
            written.append(self.logits(attended).masked_fill(~allowed, -math.inf).argmax(-1))
            stopped |= written[-1] == STOP
        return torch.stack(written[1:], 1)


class LabelReadingGenerator(Generator):
    """Cross-align's: the encoder starts from the text's label, and the content is the rest of its last state."""

    def __init__(self, words: int, labels: int, word_width: int, content_width: int, label_width: int) -> None:
        super().__init__(words, labels, word_width, content_width, label_width)
        self.content_width = content_width
        self.encoder = _gru(word_width, self.state_width)
        self.source_embedding = nn.Embedding(labels, label_width)

    def encode(self, words: Run, labels: Tensor) -> Content:
        first_state = nn.functional.pad(self.source_embedding(labels).tanh(), (self.content_width, 0))
        return Content(words.reversed().through(self.encoder, first_state).last()[:, : self.content_width])


class AttendingGenerator(Generator):
    """Ctrl-gen's: additive attention over the encoder's states."""

    def __init__(self, words: int, labels: int, word_width: int, content_width: int, label_width: int) -> None:
        super().__init__(words, labels, word_width, content_width, label_width)
        self.key = nn.Linear(content_width, word_width)
        self.query = nn.Linear(self.state_width, word_width, bias=False)
        self.energy = nn.Linear(word_width, 1, bias=False)
        self.context = nn.Linear(content_width, self.state_width, bias=False)

    def encode(self, words: Run, labels: Tensor) -> Content:
        """It reads forwards, so that a word can be found by the words that the decoder has already written."""
        states = words.through(self.encoder)
        return Content(states.last(), (states, self.key(states.vectors)))

    def attend(self, states: Tensor, content: Content) -> Tensor:
        assert content.memory is not None
        memory, keys = content.memory
        energies = self.energy((self.query(states)[:, :, None] + keys[:, None]).tanh())[..., 0]
        weights = energies.masked_fill(~memory.present[:, None], -math.inf).softmax(-1)
        return states + self.context(weights @ memory.vectors)


def look_up(embedding: nn.Embedding, words: Tensor) -> Tensor:
    return words @ embedding.weight if words.is_floating_point() else embedding(words)


def _gru(input_width: int, width: int) -> nn.GRU:
    """Its update gates hold a state for up to a sentence's length, or copying would take far longer to learn."""
    gru = nn.GRU(input_width, width, batch_first=True)
    _, update, _ = gru.get_parameter("bias_hh_l0").data.chunk(3)
    update.uniform_(1, 10).log_()
    return gru
