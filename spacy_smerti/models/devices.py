"""The device that a model is made for, and telling its failures from those of a text."""

import re

import torch
from thinc.api import get_current_ops, get_torch_default_device

from ..core.errors import BackendError, SmertiError

# torch raises most of these as a plain RuntimeError.
_DEVICE_MESSAGE = re.compile(
    r"out of memory|can't allocate memory|not enough memory|\b(CUDA|HIP|cuDNN)( driver)? error|CU(BLAS|DNN)_STATUS"
)


def current_device() -> torch.device:
    """Thinc's choice holds only in the thread that made it, so a model asks once, as it is made."""
    if get_current_ops().name == "cupy" and not torch.cuda.is_available():
        raise SmertiError(
            f"spaCy is on a GPU, which this build of torch, {torch.__version__}, can't use. Install a CUDA build of "
            "torch that suits the driver, or stay on the CPU: drop spacy.prefer_gpu() or --gpu-id."
        )
    return get_torch_default_device()


def count_cuda_devices() -> int:
    return torch.cuda.device_count()


def raise_if_device_failed(error: Exception) -> None:
    is_cupys = type(error).__module__.startswith("cupy")
    is_torchs = isinstance(error, RuntimeError) and _DEVICE_MESSAGE.search(str(error))
    if is_cupys or is_torchs or isinstance(error, MemoryError | torch.OutOfMemoryError):
        cause = (str(error).strip() or "out of memory").splitlines()[0].rstrip(".")
        raise BackendError(
            f"The device failed: {cause}. Check that it works and has memory to spare, "
            "or use fewer workers or shorter texts."
        ) from error
