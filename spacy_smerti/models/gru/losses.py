"""One training step: sample a text with another label, reconstruct the input, and play against the discriminator."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from ..vocabulary import PAD, START, STOP
from .network import Generator, GRUNetworks, Run

COLDEST = 0.01
# How many words longer than the batch's longest text a sample may be, for a "not" or a "never".
SPARE_WORDS = 2
# A cold softmax would give denormal numbers, which a CPU multiplies many times more slowly.
LOWEST_LOGIT = -30.0


class Recipe(NamedTuple):
    is_soft: bool
    cooling_steps: int
    adversarial_weight: float
    autoencoding_steps: int
    word_noise: float

    def temperature(self, steps_done: int) -> float | None:
        """That of soft sampling, which falls from 1 once the autoencoding is over. Hard sampling has none."""
        return COLDEST ** min(1, (steps_done - self.autoencoding_steps) / self.cooling_steps) if self.is_soft else None


class Losses(NamedTuple):
    reconstruction: Tensor
    classifier: Tensor
    # Both are None while the model only autoencodes.
    adversarial: Tensor | None = None
    discriminator: Tensor | None = None

    def backward(self, network: GRUNetworks) -> float:
        """Give each network the gradient of its own loss only, and return the generator's loss."""
        self.classifier.backward()
        if self.discriminator is not None:
            self.discriminator.backward(inputs=list(network.discriminator.parameters()), retain_graph=True)
        loss = self.reconstruction if self.adversarial is None else self.reconstruction + self.adversarial
        loss.backward(inputs=list(network.generator.parameters()))
        return loss.item()


class Sample(NamedTuple):
    words: Run
    states: Run


def measure(network: GRUNetworks, ids: Tensor, labels: Tensor, recipe: Recipe, steps_done: int) -> Losses:
    generator = network.generator
    classifier_loss = cross_entropy(network.classifier(ids), labels)
    content = generator.read(add_noise(ids, recipe.word_noise))
    if steps_done < recipe.autoencoding_steps:
        return Losses(_reconstruction_loss(generator, generator.force(content, labels, ids), ids), classifier_loss)

    others = other_labels(labels, generator.label_embedding.num_embeddings)
    sample = draw(generator, content, others, ids.shape[1] + SPARE_WORDS, recipe.temperature(steps_done))
    mixed = interpolate(content, generator.encode(sample.words))
    states = generator.force(mixed, labels, ids)
    # States show which label the decoder was given. With a wrong label beside the same states, the discriminator
    # would only have to compare the two labels, and would learn nothing about words.
    with torch.no_grad():
        mislabelled_states = generator.force(mixed, others, ids)

    matched = network.discriminator(Run(states.vectors.detach(), states.lengths), labels)
    mismatched = network.discriminator(mislabelled_states, others)
    generated = network.discriminator(sample.states, others)
    return Losses(
        _reconstruction_loss(generator, states, ids),
        classifier_loss,
        adversarial=recipe.adversarial_weight * softplus(-generated).sum() / states.lengths.sum(),
        discriminator=(2 * softplus(-matched) + softplus(generated) + softplus(mismatched)).mean() / 4,
    )


def _reconstruction_loss(generator: Generator, states: Run, ids: Tensor) -> Tensor:
    present = ids != PAD
    return cross_entropy(generator.logits(states.vectors[present]), ids[present])


def add_noise(ids: Tensor, rate: float) -> Tensor:
    """Swap a share of the words for others of the batch, so that the decoder learns to trust the label over them."""
    is_word = (ids != PAD) & (ids != STOP)
    words = ids[is_word]
    swapped = is_word & (torch.rand(ids.shape, device=ids.device) < rate)
    return torch.where(swapped, words[torch.randint_like(ids, len(words))], ids)


def other_labels(labels: Tensor, count: int) -> Tensor:
    return (labels + torch.randint_like(labels, 1, count)) % count


def interpolate(content: Tensor, sampled_content: Tensor) -> Tensor:
    return torch.where(torch.rand_like(content) < 0.5, content, sampled_content)


def draw(generator: Generator, content: Tensor, labels: Tensor, steps: int, temperature: float | None) -> Sample:
    """Decode with `labels`. At a temperature, each word is the expected vector, and a gradient passes through it."""
    state, reminder = generator.begin(content, labels)
    vectors = [generator.embed(torch.full_like(labels, START))]
    states: list[Tensor] = []
    lengths, going = torch.zeros_like(labels), torch.ones_like(labels, dtype=torch.bool)
    while len(states) < steps and going.any():
        state = generator.step(vectors[-1] + reminder, state)
        if temperature is None:
            with torch.no_grad():
                words = ids = _pick(generator.logits(state).softmax(-1))
        else:
            logits = generator.logits(state)
            words, ids = _soften(logits, temperature), logits.argmax(-1)
        vectors.append(generator.embed(words))
        states.append(state)
        lengths, going = lengths + going, going & (ids != STOP)
    return Sample(Run(torch.stack(vectors[1:], 1), lengths), Run(torch.stack(states, 1), lengths))


def _soften(logits: Tensor, temperature: float) -> Tensor:
    """The softmax at `temperature`. Its gradient is not divided by that, or it would explode from word to word."""
    fixed = logits.detach()
    cooled = ((fixed - fixed.amax(-1, keepdim=True)) / temperature).clamp(min=LOWEST_LOGIT)
    return (cooled + (logits - fixed)).softmax(-1)


def _pick(probabilities: Tensor) -> Tensor:
    """`torch.multinomial` draws a number for every word of the vocabulary; this draws one for each row."""
    totals = probabilities.cumsum(-1)
    return torch.searchsorted(totals, torch.rand_like(totals[:, -1:]) * totals[:, -1:])[:, 0]
