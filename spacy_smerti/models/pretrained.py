"""A Thinc shim for Hugging Face weights: loaded on first use, shared within a process, and saved whole."""

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

import srsly
import torch
from huggingface_hub import snapshot_download
from thinc.api import Shim
from transformers.utils import logging as hf_logging

from ..core.drafts import drafted
from ..core.errors import SmertiError
from ..core.locking import MODEL_LOCK
from .devices import current_device, raise_if_device_failed

logger = logging.getLogger(__name__)


class Weights(Protocol):
    tokenizer: Any
    network: Any


W = TypeVar("W", bound=Weights)

# The default models, as they were when the scores and thresholds were fitted to them.
REVISIONS = {
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "714eb0fa89d2f80546fda750413ed43d93601a13",
    "distilbert/distilroberta-base": "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}
# What each of those needs. Their repositories hold the weights in other formats too.
_PINNED_FILES = ["config.json", "generation_config.json", "*token*.json", "vocab.*", "merges.txt", "model.safetensors"]
# Any one of these sets of files will do.
_WEIGHT_FILES = [{"model.safetensors"}, {"pytorch_model.bin"}]
_TOKENIZER_FILES = [
    {"tokenizer.json"},
    {"vocab.txt"},
    {"vocab.json", "merges.txt"},
    *({f"{name}.model"} for name in ("tokenizer", "spiece", "spm", "sentencepiece.bpe")),
]

_IN_MEMORY: WeakValueDictionary[tuple, Any] = WeakValueDictionary()


class PretrainedShim(Shim, Generic[W]):
    def __init__(self, name: str, read: Callable[[str], W]) -> None:
        super().__init__(None)
        self.name = name
        self.target_device = current_device()
        self._read = read
        self._may_share = True

    @property
    def weights(self) -> W:
        if self._model is None:
            self._model = self._shared(self.name)
        return self._model

    @property
    def is_at_hand(self) -> bool:
        return self._model is not None or _downloaded(self.name, REVISIONS.get(self.name)) is not None

    def own_weights(self) -> W:
        """Stop sharing the weights, so that training changes no other component's."""
        if self._may_share:
            self.from_bytes(self.to_bytes())
        return self.weights

    def unshared(self) -> W:
        """Weights for the caller alone to alter."""
        return self._load(self.name)

    def _shared(self, source: str) -> W:
        folder = Path(source)
        # A folder's files may have been saved anew since they were loaded.
        files = [(str(file.resolve()), file.stat().st_mtime_ns) for file in folder.iterdir()] if folder.is_dir() else []
        key = (self._read, str(self.target_device), "" if files else source, *sorted(files))
        with MODEL_LOCK:
            weights = _IN_MEMORY.get(key)
            if weights is None:
                weights = _IN_MEMORY[key] = self._load(source)
        return weights

    def _load(self, source: str) -> W:
        folder = _downloaded(source, REVISIONS.get(source))
        try:
            # Building a network draws from torch's global generator.
            with MODEL_LOCK, _quiet(shows_progress=folder is None), torch.random.fork_rng(devices=[]):
                weights: Any = self._read(folder or _pinned(source))
                if len(weights.tokenizer) <= len(weights.tokenizer.all_special_ids):
                    raise ValueError("its tokenizer files are missing")
                weights.network.to(self.target_device).eval()
                # Weights that choose their own precision do so once they are on their device.
                getattr(weights, "set_precision", weights.network.float)()
        except Exception as error:
            raise_if_device_failed(error)
            cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
            raise SmertiError(
                f"Can't load the model {source!r}: {cause}. Give the name of a model on huggingface.co (its first "
                "use needs a network), or a folder that holds its config, tokenizer and weights."
            ) from error
        return weights

    def to_device(self, device_type: str, device_id: int) -> None:
        self.target_device = torch.device(f"cuda:{device_id}" if device_type == "gpu" else "cpu")
        self.own_weights().network.to(self.target_device)

    def _write(self, folder: Path | str) -> None:
        with MODEL_LOCK, _quiet():
            self.weights.network.save_pretrained(folder)
            self.weights.tokenizer.save_pretrained(folder)

    def to_disk(self, path: str | Path) -> None:
        # Written aside first: the weights in memory may be mapped from the files that these replace.
        with drafted(Path(path), replace_folder=True) as draft:
            self._write(draft)
            # safetensors makes its files for their owner alone, whatever the umask.
            for file in draft.glob("*.safetensors"):
                shutil.copymode(draft / "config.json", file)

    def from_disk(self, path: str | Path) -> "PretrainedShim[W]":
        if not Path(path).is_dir():
            raise SmertiError(f"The saved pipeline lacks the model folder {path}. Copy or save the pipeline again.")
        self._model, self._may_share = self._shared(str(path)), True
        return self

    def to_bytes(self) -> bytes:
        with TemporaryDirectory() as folder:
            self._write(folder)
            return srsly.msgpack_dumps({file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())})

    def from_bytes(self, data: bytes) -> "PretrainedShim[W]":
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in srsly.msgpack_loads(data).items():
                Path(folder, Path(name).name).write_bytes(content)
            self._model, self._may_share = self._load(folder), False
        return self


class SavedAsFolder:
    """For a Thinc model whose state is its one shim: a folder loads in a third of the memory that one blob takes."""

    shims: Any

    def to_disk(self, path: str | Path) -> None:
        self.shims[0].to_disk(path)

    def from_disk(self, path: str | Path) -> Any:
        self.shims[0].from_disk(path)
        return self


def _pinned(name: str) -> str:
    """Where to read a model that is not at hand: for a default one, the folder of its revision once downloaded."""
    if name not in REVISIONS:
        return name
    with suppress(OSError):
        snapshot_download(name, revision=REVISIONS[name], allow_patterns=_PINNED_FILES, ignore_patterns="*/*")
    if folder := _downloaded(name, REVISIONS[name]):
        return folder
    # There is no network, or a mirror serves only the latest revision.
    logger.warning("The revision of %s that was tested can't be had, so another is tried.", name)
    return _downloaded(name, None) or name


def _downloaded(name: str, revision: str | None) -> str | None:
    """The folder of an earlier download, which loads without waiting on the network."""
    if Path(name).exists():
        return name
    try:
        folder = snapshot_download(name, revision=revision, local_files_only=True, allow_patterns=["config.json"])
        # A download that was cut short lacks some of its files.
        files = {file.name for file in Path(folder).iterdir()}
        indexes = [srsly.read_json(file) for file in Path(folder).glob("*.index.json")]
    except (OSError, ValueError):
        return None
    shards = [set(index["weight_map"].values()) for index in indexes]
    has_weights = any(needed <= files for needed in [*_WEIGHT_FILES, *shards])
    return folder if has_weights and any(needed <= files for needed in _TOKENIZER_FILES) else None


@contextmanager
def _quiet(*, shows_progress: bool = False) -> Iterator[None]:
    """The bars that show a download's size and progress are the only output wanted."""
    verbosity, bars = hf_logging.get_verbosity(), hf_logging.is_progress_bar_enabled()
    hf_logging.set_verbosity_error()
    if not shows_progress:
        hf_logging.disable_progress_bar()
    try:
        yield
    finally:
        hf_logging.set_verbosity(verbosity)
        if bars:
            hf_logging.enable_progress_bar()
