"""What trainable models share: the parts of a training step, and saving a network that began from scratch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer
from torch import nn

from ..core.errors import SmertiError

NetworkT = TypeVar("NetworkT", bound=nn.Module)
_LOAD_INTACT = "Load an intact copy, with the config that it was trained with."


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


def weights_to_bytes(network: nn.Module) -> bytes:
    return safetensors.torch.save({name: weight.cpu().clone() for name, weight in network.state_dict().items()})


def network_from_bytes(make_network: Callable[[], NetworkT], weights: bytes) -> NetworkT:
    # Building a network draws random weights, which must not move the caller's generator.
    with torch.random.fork_rng(devices=[]):
        network = make_network()
    network.load_state_dict(safetensors.torch.load(weights))
    return network.eval()


@contextmanager
def unpacked(data: bytes, name: str, latest_format: int) -> Iterator[dict[str, Any]]:
    """What the model called `name` saved. A failure to rebuild the model from it becomes a `SmertiError`."""
    try:
        saved = srsly.msgpack_loads(data)
        if saved["format"] > latest_format:
            raise SmertiError(f"The {name} was saved by a later version. Upgrade spacy-smerti.")
        yield saved
    except SmertiError:
        raise
    except (ValueError, KeyError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
        raise SmertiError(
            f"The saved {name} is damaged, or has another shape than the config gives it "
            f"({str(error).splitlines()[0] if str(error) else type(error).__name__}). {_LOAD_INTACT}"
        ) from error


def read_saved(file: Path) -> bytes:
    if not file.is_file():
        raise SmertiError(f"{file} is missing. {_LOAD_INTACT}")
    return file.read_bytes()
