"""Fine-tuning a pretrained network's upper layers."""

from typing import Any

from thinc.api import Optimizer
from torch import nn

from .learning import Adam
from .pretrained import PretrainedShim

# The lower layers that stay as they are, with the embeddings. More makes a step faster and forgets less of general
# English; fewer fits a large corpus better.
FROZEN_SHARE = 0.5


class UpperLayers:
    """Trains the Hugging Face network of a shim."""

    def __init__(self, shim: PretrainedShim) -> None:
        self._shim = shim
        self._adam: Adam | None = None
        self._adam_is_for: Any = None

    def weights(self) -> Any:
        """They are the shim's own from now on, with the lower layers frozen."""
        weights = self._shim.own_weights()
        if self._adam_is_for is not weights:
            self._adam, self._adam_is_for = Adam([(_choose_parameters(weights.network), 1.0)]), weights
        return weights

    def step(self, optimizer: Optimizer) -> None:
        if self._adam:
            self._adam.step(optimizer)


def _choose_parameters(network: Any) -> list[nn.Parameter]:
    network.requires_grad_(True)
    base = network.base_model
    layers = next((module for module in base.modules() if isinstance(module, nn.ModuleList)), nn.ModuleList())
    for module in (
        getattr(base, "embeddings", network.get_input_embeddings()),
        layers[: int(FROZEN_SHARE * len(layers))],
    ):
        module.requires_grad_(False)
    return [weight for weight in network.parameters() if weight.requires_grad]
