"""Cross-align (Shen et al., 2017): a critic for each label compares the decoder on real and on rewritten text."""

from dataclasses import dataclass
from functools import partial
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from .critics import Classifier, ConvolutionalCritic
from .generator import Content, LabelReadingGenerator
from .recipe import Losses, Minibatch, Networks, Recipe, classifier_loss, halved, reconstruction_loss
from .sampling import draw, soft
from .sequences import Run

# A critic that guesses has a loss of 1.39. One that is hardly better has nothing to teach.
USELESS_CRITIC = 1.2


@dataclass(frozen=True)
class CrossAlign(Recipe):
    name = "CrossAlign"

    filters: int
    halving_steps: int
    adversarial_weight: float

    def networks(self, words: int, labels: int) -> Networks:
        generator = LabelReadingGenerator(words, labels, *self.widths)
        critics = nn.ModuleList(ConvolutionalCritic(generator.state_width, self.filters, 1) for _ in range(labels))
        return Networks(generator, Classifier(words, labels), critics)

    def transfer_losses(self, networks: Networks, batch: Minibatch, content: Content, steps_done: int) -> Losses:
        generator, (ids, labels, targets) = networks.generator, batch
        real = generator.force(content, labels, ids)
        choose = partial(soft, temperature=halved(steps_done, self.halving_steps))
        rewritten = draw(generator, content, targets, ids.shape[1], choose).states
        losses = Losses(reconstruction_loss(generator, real, ids), classifier_loss(networks, batch))
        each = [
            _critic_loss(critic, real.select(labels == label), rewritten.select(targets == label))
            for label, critic in enumerate(cast(nn.ModuleList, networks.discriminator))
            if label in labels and label in targets
        ]
        if not each:
            return losses
        critics = torch.stack(each)
        # The weight is against a whole text's reconstruction loss, and that loss is here for each word.
        transfer = -self.adversarial_weight * critics.sum() / real.lengths.float().mean()
        return losses._replace(
            transfer=transfer if critics.max() < USELESS_CRITIC else None, discriminator=critics.sum()
        )


def _critic_loss(critic: nn.Module, real: Run, rewritten: Run) -> Tensor:
    return softplus(-critic(real)).mean() + softplus(critic(rewritten)).mean()
