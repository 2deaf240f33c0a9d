"""The networks that judge the generator's work: discriminators, and classifiers of words."""

import torch
from torch import Tensor, nn

from ..vocabulary import PAD
from .generator import look_up
from .sequences import Run, lengths_of

# Wider is a little more accurate, and takes time from the generator.
CLASSIFIER_WIDTH = 64
FILTER_WIDTHS = (3, 4, 5)


class Discriminator(nn.Module):
    """Gives the log odds that a run of vectors comes from real text with a given label."""

    def __init__(self, labels: int, input_width: int, width: int) -> None:
        super().__init__()
        self.forwards = nn.GRU(input_width, width, batch_first=True)
        self.backwards = nn.GRU(input_width, width, batch_first=True)
        self.realism = nn.Linear(2 * width, 1)
        self.projection = nn.Linear(2 * width, labels, bias=False)

    def forward(self, run: Run) -> Tensor:
        """A column for each label."""
        features = torch.cat([run.through(self.forwards).last(), run.reversed().through(self.backwards).last()], -1)
        return self.realism(features) + self.projection(features)


class ConvolutionalCritic(nn.Module):
    """The baselines' critic: filters of three widths, each pooled over the text."""

    def __init__(self, input_width: int, filters: int, outputs: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Linear(width * input_width, filters) for width in FILTER_WIDTHS)
        self.dropout = nn.Dropout()
        self.output = nn.Linear(len(FILTER_WIDTHS) * filters, outputs)

    def forward(self, run: Run) -> Tensor:
        present = run.present[..., None]
        steps = run.vectors.shape[1]
        # A window starts at each word, and sees zeros past the text's end.
        padded = nn.functional.pad(run.vectors * present, (0, 0, 0, max(FILTER_WIDTHS) - 1))
        pooled = []
        for width, filters in zip(FILTER_WIDTHS, self.filters, strict=True):
            windows = torch.cat([padded[:, offset : offset + steps] for offset in range(width)], -1)
            pooled.append((filters(windows).relu() * present).amax(1))
        return self.output(self.dropout(torch.cat(pooled, -1)))


class GuidingClassifier(nn.Module):
    """Ctrl-gen's: that critic over word vectors of its own, so that it can read distributions over words."""

    def __init__(self, words: int, labels: int, word_width: int, filters: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, word_width)
        self.embedding.weight.data *= word_width**-0.5
        self.critic = ConvolutionalCritic(word_width, filters, labels)

    def forward(self, words: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.critic(Run(look_up(self.embedding, words), lengths_of(words) if lengths is None else lengths))


class Classifier(nn.Module):
    """A convolution over words, which sets the status where training has no use for a classifier."""

    def __init__(self, words: int, labels: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, CLASSIFIER_WIDTH, padding_idx=PAD)
        self.embedding.weight.data *= CLASSIFIER_WIDTH**-0.5
        self.window = nn.Linear(3 * CLASSIFIER_WIDTH, CLASSIFIER_WIDTH)
        self.output = nn.Linear(CLASSIFIER_WIDTH, labels)

    def forward(self, ids: Tensor) -> Tensor:
        windows = self.embedding(nn.functional.pad(ids, (1, 1), value=PAD).unfold(1, 3, 1)).flatten(2)
        return self.output((self.window(windows).relu() * (ids != PAD)[..., None]).amax(1))
