"""The model of Logeswaran, Lee and Bengio (2018): interpolated reconstruction, against one discriminator."""

from dataclasses import dataclass
from functools import partial
from typing import cast

import torch
from torch import Tensor
from torch.nn.functional import softplus

from .critics import Classifier, Discriminator
from .generator import Content, Generator
from .recipe import Losses, Minibatch, Networks, Recipe, classifier_loss, reconstruction_loss
from .sampling import Sample, draw, hard, soft
from .sequences import Run

COLDEST = 0.01


@dataclass(frozen=True)
class ContentGRU(Recipe):
    name = "ContentGRU"

    discriminator_width: int
    discriminator_input: str
    sampling: str
    cooling_steps: int
    adversarial_weight: float

    def networks(self, words: int, labels: int) -> Networks:
        generator = Generator(words, labels, *self.widths)
        input_width = generator.state_width if self.discriminator_input == "states" else self.word_width
        discriminator = Discriminator(labels, input_width, self.discriminator_width)
        return Networks(generator, Classifier(words, labels), discriminator)

    def temperature(self, steps_done: int) -> float:
        return COLDEST ** min(1, steps_done / self.cooling_steps)

    def transfer_losses(self, networks: Networks, batch: Minibatch, content: Content, steps_done: int) -> Losses:
        generator, (ids, labels, targets) = networks.generator, batch
        discriminator = cast(Discriminator, networks.discriminator)
        choose = hard if self.sampling == "hard" else partial(soft, temperature=self.temperature(steps_done))
        sample = draw(generator, content, targets, ids.shape[1], choose)
        mixed = Content(interpolate(content.vector, generator.encode(sample.words, targets).vector))
        states = generator.force(mixed, labels, ids)

        if self.discriminator_input == "states":
            # States show which label the decoder was given. With a wrong label beside the same states, the
            # discriminator would only have to compare the two labels, and would learn nothing about words.
            with torch.no_grad():
                mislabelled_states = generator.force(mixed, targets, ids)
            real, mislabelled = discriminator(states.detach()), discriminator(mislabelled_states)
            generated = discriminator(sample.states)
        else:
            real = mislabelled = discriminator(Run(generator.embed(ids).detach(), states.lengths))
            generated = discriminator(steerable_words(generator, sample))
        real, mislabelled, generated = _under(real, labels), _under(mislabelled, targets), _under(generated, targets)
        return Losses(
            reconstruction_loss(generator, states, ids),
            classifier_loss(networks, batch),
            transfer=self.adversarial_weight * softplus(-generated).sum() / states.lengths.sum(),
            discriminator=(2 * softplus(-real) + softplus(generated) + softplus(mislabelled)).mean() / 4,
        )


def interpolate(content: Tensor, sampled_content: Tensor) -> Tensor:
    return torch.where(torch.rand_like(content) < 0.5, content, sampled_content)


def steerable_words(generator: Generator, sample: Sample) -> Run:
    """The vectors of the sample's words, with the gradient of their expected vectors.

    A generator can fool a discriminator of states in directions that change no word. This one it fools only with other
    words. The expected vectors themselves would not do, as their blur gives them away.
    """
    vectors = generator.embedding.weight.detach() * generator.embedding.embedding_dim**0.5
    expected = torch.stack([logits.softmax(-1) @ vectors for logits in sample.logits], 1)
    return Run(sample.words.vectors.detach() + (expected - expected.detach()), sample.words.lengths)


def _under(verdicts: Tensor, labels: Tensor) -> Tensor:
    return verdicts.gather(1, labels[:, None])[:, 0]
