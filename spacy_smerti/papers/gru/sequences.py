"""Texts of several lengths in one tensor."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..vocabulary import PAD


class Run(NamedTuple):
    """A vector for each word of some texts, padded on the right to (texts, steps, width)."""

    vectors: Tensor
    lengths: Tensor

    @property
    def present(self) -> Tensor:
        """Which of the vectors are not padding."""
        return self._steps < self.lengths[:, None]

    def detach(self) -> "Run":
        return Run(self.vectors.detach(), self.lengths)

    def select(self, texts: Tensor) -> "Run":
        return Run(self.vectors[texts], self.lengths[texts])

    def reversed(self) -> "Run":
        return Run(self._at((self.lengths[:, None] - 1 - self._steps).clamp(min=0)), self.lengths)

    def through(self, gru: nn.GRU, first_state: Tensor | None = None) -> "Run":
        """The state of `gru` after each vector."""
        return Run(gru(self.vectors, None if first_state is None else first_state[None])[0], self.lengths)

    def last(self) -> Tensor:
        return self._at(self.lengths[:, None] - 1)[:, 0]

    @property
    def _steps(self) -> Tensor:
        return torch.arange(self.vectors.shape[1], device=self.lengths.device)

    def _at(self, steps: Tensor) -> Tensor:
        return self.vectors.gather(1, steps[..., None].expand(-1, -1, self.vectors.shape[2]))


def lengths_of(ids: Tensor) -> Tensor:
    return (ids != PAD).sum(1)
