"""Ctrl-gen (Hu et al., 2017), in its authors' later form: an autoencoder that a fixed classifier then steers."""

from dataclasses import dataclass
from functools import partial

import torch
from torch.nn.functional import cross_entropy

from .critics import GuidingClassifier
from .generator import AttendingGenerator, Content
from .recipe import Losses, Minibatch, Networks, Recipe, halved, reconstruction_loss
from .sampling import draw, gumbel


@dataclass(frozen=True)
class CtrlGen(Recipe):
    name = "CtrlGen"

    filters: int
    halving_steps: int
    classifier_weight: float

    def networks(self, words: int, labels: int) -> Networks:
        classifier = GuidingClassifier(words, labels, self.word_width, self.filters)
        return Networks(AttendingGenerator(words, labels, *self.widths), classifier)

    def transfer_losses(self, networks: Networks, batch: Minibatch, content: Content, steps_done: int) -> Losses:
        generator, (ids, labels, targets) = networks.generator, batch
        choose = partial(gumbel, temperature=halved(steps_done, self.halving_steps))
        sample = draw(generator, content, targets, ids.shape[1], choose)
        verdicts = networks.classifier(torch.stack(sample.choices, 1), sample.states.lengths)
        return Losses(
            reconstruction_loss(generator, generator.force(content, labels, ids), ids),
            transfer=self.classifier_weight * cross_entropy(verdicts, targets),
        )
