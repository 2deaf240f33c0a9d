"""The parts of a training step that all trainable models share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from thinc.api import Optimizer
from torch import nn

from ..core.errors import SmertiError


class Adam:
    """PyTorch's fused Adam, driven by the settings and schedules of a Thinc optimizer.

    Thinc's own step copies each tensor out and back, and makes several passes over it.
    """

    def __init__(self, groups: Sequence[tuple[Iterable[nn.Parameter], float]]) -> None:
        """Each group is some parameters, and what to multiply the learning rate by for them."""
        self._adam = torch.optim.AdamW([{"params": list(group), "scale": scale} for group, scale in groups], fused=True)

    def step(self, optimizer: Optimizer) -> None:
        if optimizer.use_radam or not optimizer.b2 or (optimizer.L2 and not optimizer.L2_is_weight_decay):
            raise SmertiError('Training needs Adam. Use @optimizers = "Adam.v1" with L2_is_weight_decay = true.')
        groups = self._adam.param_groups
        for group in groups:
            group["lr"] = optimizer.learn_rate * group["scale"]
            group.update(betas=(optimizer.b1, optimizer.b2), eps=optimizer.eps, weight_decay=optimizer.L2)
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_([weight for group in groups for weight in group["params"]], optimizer.grad_clip)
        self._adam.step()
        self._adam.zero_grad()


@contextmanager
def training_mode(network: nn.Module, dropout: float) -> Iterator[None]:
    """Turn dropout on, at the rate that spaCy asks for, and leave the network ready to predict afterwards."""
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = dropout
        elif isinstance(module, nn.GRU) and module.num_layers > 1:
            module.dropout = dropout
    network.train()
    try:
        with torch.enable_grad():
            yield
    finally:
        network.eval()
