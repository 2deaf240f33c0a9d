"""Linear layers that multiply in 8-bit integers, which an x86 CPU does about twice as fast.

Each token is scaled on its own, and sums of integers are exact, so a token's result never depends on its batch.
"""

import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

# A few of a language model's features are a hundred times the others. Rotating each run of this many spreads them
# out, so that rounding keeps the small ones.
BLOCK = 64
# With larger weights, a CPU that lacks VNNI would overflow its 16-bit sums.
WEIGHT_STEPS, INPUT_STEPS = 63, 127
# oneDNN compiles a kernel for each number of rows, so there are few such numbers.
ROW_MULTIPLE = 8
# Rows of a weight that are held in single precision at one time.
PACKED_AT_ONCE = 4096

_LAST = threading.local()


def use_int8(network: nn.Module) -> None:
    """The weights stay in the network as they were stored, so that it is saved unchanged."""
    for name, module in list(network.named_modules()):
        if type(module) is nn.Linear and module.in_features % BLOCK == 0:
            network.set_submodule(name, Int8Linear(module))
        elif isinstance(module, nn.Embedding):
            module.register_forward_hook(_as_float)
        else:
            for weight in module.parameters(recurse=False):
                weight.data = weight.data.float()


def use_floats(network: nn.Module) -> None:
    for layer in network.float().modules():
        if isinstance(layer, Int8Linear):
            layer.is_rounded = False


@contextmanager
def in_floats() -> Iterator[None]:
    """For a check against the stock model. One layer at a time is held in single precision."""
    _LAST.is_exact = True
    try:
        yield
    finally:
        _LAST.is_exact = False


def _as_float(module: nn.Module, inputs: Any, output: Tensor) -> Tensor:
    return output.float()


def has_int8(device: torch.device) -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and is_x86 and "onednn" in torch.backends.quantized.supported_engines


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.is_rounded = True
        self._packed: dict[bool, tuple[Tensor, Tensor, Tensor]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_packed": {}}

    def forward(self, inputs: Tensor) -> Tensor:
        if not (inputs.is_cpu and self.is_rounded) or getattr(_LAST, "is_exact", False):
            return nn.functional.linear(inputs, self.weight.float(), None if self.bias is None else self.bias.float())
        outputs = _Product.apply(inputs, self) if inputs.requires_grad else self.multiply(inputs)
        return outputs if self.bias is None else outputs + self.bias

    def multiply(self, inputs: Tensor, *, is_backward: bool = False) -> Tensor:
        if is_backward not in self._packed:
            self._packed[is_backward] = _pack(self.weight.detach().T if is_backward else self.weight.detach())
        unsigned, steps = _quantised(inputs)
        sums = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *self._packed[is_backward], None, 1.0, 0, torch.float32, "none", [], ""
        )
        return sums[: len(steps)].mul_(steps).unflatten(0, inputs.shape[:-1])


class _Product(torch.autograd.Function):
    """Passes a gradient through to the adapters below. The weight itself is never trained."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        context.layer = layer
        return layer.multiply(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        if gradient.shape[-1] % BLOCK:
            return gradient @ context.layer.weight.float(), None
        return context.layer.multiply(gradient, is_backward=True), None


def _quantised(inputs: Tensor) -> tuple[Tensor, Tensor]:
    # Several layers in a row take the same input.
    if getattr(_LAST, "inputs", None) is not inputs:
        rows, steps = _rotated(inputs.flatten(0, -2), INPUT_STEPS)
        unsigned = torch.empty(len(rows) + -len(rows) % ROW_MULTIPLE, rows.shape[1], dtype=torch.uint8, device="cpu")
        # Copying truncates, so the half rounds.
        unsigned[: len(rows)] = rows.add_(128.5)
        _LAST.inputs, _LAST.quantised = inputs, (unsigned, steps)
    return _LAST.quantised


def _pack(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    rounded = (_rotated(part.float(), WEIGHT_STEPS) for part in weight.split(PACKED_AT_ONCE))
    parts = [(rows.round_().to(torch.int8), steps) for rows, steps in rounded]
    integers, steps = map(torch.cat, zip(*parts, strict=True))
    return torch.ops.onednn.qlinear_prepack(integers, None), steps.flatten(), torch.zeros_like(steps.flatten()).long()


def _rotated(rows: Tensor, n_steps: int) -> tuple[Tensor, Tensor]:
    """Each row, rotated and counted in steps of its own; and the size of those."""
    rows = (rows.reshape(-1, BLOCK) @ _hadamard()).view(rows.shape)
    steps = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-30).div_(n_steps)
    return rows.div_(steps), steps


@cache
def _hadamard() -> Tensor:
    signs = [[(-1.0) ** (row & column).bit_count() for column in range(BLOCK)] for row in range(BLOCK)]
    return torch.tensor(signs, device="cpu") / BLOCK**0.5
