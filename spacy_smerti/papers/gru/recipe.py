"""What one published method has to say: which networks it has, and the losses of a training step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..vocabulary import PAD, STOP
from .generator import Content, Generator
from .sequences import Run

COLDEST_HALVING = 0.001


class Networks(nn.Module):
    def __init__(self, generator: Generator, classifier: nn.Module, discriminator: nn.Module | None = None) -> None:
        super().__init__()
        self.generator, self.discriminator, self.classifier = generator, discriminator, classifier

    @property
    def device(self) -> torch.device:
        return self.generator.word_bias.device

    def start_from_frequencies(self, occurrences: Sequence[int]) -> None:
        self.generator.word_bias.data = (torch.tensor(occurrences) + 0.01).log().log_softmax(0)


class Losses(NamedTuple):
    """The generator's are the first and `transfer`, which is weighted already. One that is None trains nothing."""

    reconstruction: Tensor
    classifier: Tensor | None = None
    transfer: Tensor | None = None
    discriminator: Tensor | None = None

    def backward(self, networks: Networks) -> float:
        """Give each network the gradient of its own loss only, and return the generator's loss."""
        if self.classifier is not None:
            self.classifier.backward()
        if self.discriminator is not None and networks.discriminator is not None:
            self.discriminator.backward(inputs=list(networks.discriminator.parameters()), retain_graph=True)
        loss = self.reconstruction if self.transfer is None else self.reconstruction + self.transfer
        loss.backward(inputs=list(networks.generator.parameters()))
        return loss.item()


class Minibatch(NamedTuple):
    ids: Tensor
    labels: Tensor
    # For each text, another label to rewrite it toward.
    targets: Tensor


@dataclass(frozen=True)
class Recipe:
    """Each trains as an autoencoder first, for no steps or many, and then with its own losses."""

    name: ClassVar[str]

    word_width: int
    content_width: int
    label_width: int
    vocabulary_size: int
    max_words: int
    autoencoding_steps: int
    word_noise: float

    @property
    def widths(self) -> tuple[int, int, int]:
        return self.word_width, self.content_width, self.label_width

    def networks(self, words: int, labels: int) -> Networks:
        raise NotImplementedError

    def transfer_losses(self, networks: Networks, batch: Minibatch, content: Content, steps_done: int) -> Losses:
        """`steps_done` counts from the end of the autoencoding."""
        raise NotImplementedError

    def measure(self, networks: Networks, batch: Minibatch, steps_done: int) -> Losses:
        generator = networks.generator
        content = generator.read(add_noise(batch.ids, self.word_noise), batch.labels)
        if steps_done >= self.autoencoding_steps:
            return self.transfer_losses(networks, batch, content, steps_done - self.autoencoding_steps)
        states = generator.force(content, batch.labels, batch.ids)
        return Losses(reconstruction_loss(generator, states, batch.ids), classifier_loss(networks, batch))


def reconstruction_loss(generator: Generator, states: Run, ids: Tensor) -> Tensor:
    """For each word."""
    present = ids != PAD
    return cross_entropy(generator.logits(states.vectors[present]), ids[present])


def classifier_loss(networks: Networks, batch: Minibatch) -> Tensor:
    return cross_entropy(networks.classifier(batch.ids), batch.labels)


def halved(steps_done: int, halving_steps: int) -> float:
    """The baselines' temperature, which starts at 1."""
    return max(COLDEST_HALVING, 0.5 ** (steps_done // halving_steps))


def add_noise(ids: Tensor, rate: float) -> Tensor:
    """Swap a share of the words for others of the batch, so that the decoder learns to trust the label over them."""
    is_word = (ids != PAD) & (ids != STOP)
    words = ids[is_word]
    swapped = is_word & (torch.rand(ids.shape, device=ids.device) < rate)
    return torch.where(swapped, words[torch.randint_like(ids, len(words))], ids)


def other_labels(labels: Tensor, count: int) -> Tensor:
    return (labels + torch.randint_like(labels, 1, count)) % count
