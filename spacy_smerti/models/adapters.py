"""Low-rank adapters (Hu et al., 2022), which make a causal language model an editor and leave its weights alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ..core.errors import SmertiError
from .int8 import Int8Linear

RANK = 8
# They set how fast the updates and the head learn, at one rate for both.
SCALE, HEAD_SCALE = 2.0, 0.25
# The lowest layers get none, which spares training their backward pass.
FROZEN_SHARE = 0.25
FILE = "adapter.safetensors"
# The tensor that tells which model an adapter is for.
BASE = "base"

_ACTIVE: ContextVar["Adapter | None"] = ContextVar("adapter", default=None)


class Adapter:
    """Two thin matrices for each linear layer, and a head that says whether the word just read is stale."""

    def __init__(self, tensors: dict[str, Tensor]) -> None:
        self.tensors = tensors

    @classmethod
    def untrained(cls, network: Any, seed: int) -> "Adapter":
        draws, width = torch.Generator().manual_seed(seed), network.get_input_embeddings().embedding_dim
        tensors = {BASE: _fingerprint(network), "head.weight": torch.zeros(width), "head.bias": torch.tensor([-3.0])}
        for name, (n_out, n_in) in _adapted_shapes(network).items():
            tensors[f"{name}.down"] = (2 * torch.rand(RANK, n_in, generator=draws) - 1) / n_in**0.5
            tensors[f"{name}.up"] = torch.zeros(n_out, RANK)
        return cls(tensors)

    def to_bytes(self) -> bytes:
        return safetensors.torch.save({name: tensor.detach().half().cpu() for name, tensor in self.tensors.items()})

    def fits(self, network: Any) -> bool:
        ours, theirs = self.tensors[BASE], _fingerprint(network)
        return ours.shape == theirs.shape and torch.allclose(ours.cpu(), theirs, atol=1e-3)

    def on(self, device: torch.device) -> "Adapter":
        return Adapter({name: tensor.to(device) for name, tensor in self.tensors.items()})

    def stale_odds(self, states: Tensor) -> Tensor:
        states = _exact(states)
        return states @ self.tensors["head.weight"].to(states.dtype) * HEAD_SCALE + self.tensors["head.bias"]


def read_adapter(folder: Path) -> Adapter:
    try:
        return adapter_from_bytes((folder / FILE).read_bytes())
    except (OSError, safetensors.SafetensorError) as error:
        raise SmertiError(
            f"Can't load the adapter {folder / FILE}: {error}. Name a folder that train_editor made."
        ) from error


@lru_cache(4)
def adapter_from_bytes(data: bytes) -> Adapter:
    """Components that name one adapter get the same object, and so share what the model has read with it."""
    return Adapter({name: tensor.float() for name, tensor in safetensors.torch.load(data).items()})


def _fingerprint(network: Any) -> Tensor:
    table = network.get_input_embeddings().weight
    return table[len(table) // 2].detach().float().cpu().clone()


@contextmanager
def adapted(adapter: Adapter | None) -> Iterator[None]:
    """A network that `make_adaptable` has seen runs with this adapter, in this thread alone."""
    reset = _ACTIVE.set(adapter)
    try:
        yield
    finally:
        _ACTIVE.reset(reset)


def make_adaptable(network: Any) -> None:
    for name in _adapted_shapes(network):
        network.get_submodule(name).register_forward_hook(partial(_add_update, f"{name}.down", f"{name}.up"))


def _add_update(down: str, up: str, layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    if (adapter := _ACTIVE.get()) is None:
        return output
    rows = _exact(inputs[0].flatten(0, -2))
    update = (rows @ adapter.tensors[down].to(rows.dtype).T * SCALE) @ adapter.tensors[up].to(rows.dtype).T
    return output + update.to(output.dtype).view(output.shape)


def _exact(rows: Tensor) -> Tensor:
    """In single precision the order of a sum, which follows the batch, would move a later rounding to 8 bits."""
    return rows.double() if rows.is_cpu and not torch.is_grad_enabled() else rows


def _adapted_shapes(network: Any) -> dict[str, tuple[int, ...]]:
    """The outputs and inputs of each linear layer of the upper blocks."""
    stacks = [(name, module) for name, module in network.named_modules() if isinstance(module, nn.ModuleList)]
    return {
        name: tuple(layer.weight.shape)[:: -1 if isinstance(layer, Conv1D) else 1]
        for stack, blocks in stacks[:1]
        for index in range(int(FROZEN_SHARE * len(blocks)), len(blocks))
        for name, layer in blocks[index].named_modules(prefix=f"{stack}.{index}")
        if isinstance(layer, nn.Linear | Int8Linear | Conv1D)
    }
