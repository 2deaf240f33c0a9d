"""A model that is not pretrained: its network, its vocabulary and its optimiser, and saving them as one file."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer

from ..core.errors import SmertiError
from ..core.locking import MODEL_LOCK
from ..models.devices import current_device, raise_if_device_failed
from ..models.learning import Adam
from ..models.protocol import TrainableModel
from .vocabulary import Vocabulary

FORMAT = 1
_LOAD_INTACT = "Load an intact copy, with the config that it was trained with."


class FromScratch(TrainableModel):
    saved_file: ClassVar[str]
    # For messages: what it is to a user, and the project's command that trains it.
    role: ClassVar[str]
    command: ClassVar[str]

    def __init__(self, name: str, make_network: Callable[..., Any], vocabulary_size: int, **learnt: Any) -> None:
        """`learnt` is the plain data that training gives it besides weights and words, with its values until then."""
        super().__init__(name)
        self._make_network, self._vocabulary_size, self._learnt = make_network, vocabulary_size, learnt
        self._vocabulary = Vocabulary([], 0)
        self._device = current_device()
        self._network: Any = None
        self._adam: Adam | None = None

    def _new_network(self, vocabulary: Vocabulary, learnt: dict[str, Any]) -> Any:
        return self._make_network(len(vocabulary))

    def _start(self, vocabulary: Vocabulary, occurrences: list[int], **learnt: Any) -> None:
        network = self._new_network(vocabulary, learnt).eval()
        network.start_from_frequencies(occurrences)
        self._adopt(network, vocabulary, learnt)

    def _adopt(self, network: Any, vocabulary: Vocabulary, learnt: dict[str, Any]) -> None:
        self._network, self._vocabulary, self._learnt, self._adam = network.to(self._device), vocabulary, learnt, None

    def _read_corpus(self, texts: Iterable[str], split: Callable[[str], list[str]]) -> tuple[Vocabulary, list[int]]:
        vocabulary, occurrences = Vocabulary.build(texts, self._vocabulary_size, split)
        if not any(vocabulary.writable()):
            raise SmertiError(f"The {self.name} {self.role} found no word to learn. Give it a corpus that has text.")
        return vocabulary, occurrences

    def load(self) -> None:
        self._ready()

    def _ready(self) -> Any:
        if self._network is None:
            raise SmertiError(
                f"The {self.name} {self.role} has no weights, as it is not pretrained. "
                f"Train it with `spacy project run {self.command}`, and load the pipeline that this saves."
            )
        return self._network

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam:
            self._adam.step(optimizer)

    def to_bytes(self) -> bytes:
        saved: dict[str, Any] = {"format": FORMAT, "weights": None}
        if self._network is not None:
            weights = {name: weight.cpu().clone() for name, weight in self._network.state_dict().items()}
            words = {"spellings": self._vocabulary.spellings, "unknown_words": self._vocabulary.unknown_words}
            saved.update(weights=safetensors.torch.save(weights), **words, **self._learnt)
        return srsly.msgpack_dumps(saved)

    def from_bytes(self, bytes_data: bytes) -> Self:
        try:
            saved = srsly.msgpack_loads(bytes_data)
            is_later = saved["format"] > FORMAT
            if not is_later and saved["weights"] is not None:
                self._restore(saved)
        except (ValueError, KeyError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
            raise_if_device_failed(error)
            raise SmertiError(
                f"The saved {self.name} {self.role} is damaged, or has another shape than the config gives it "
                f"({str(error).splitlines()[0] if str(error) else type(error).__name__}). {_LOAD_INTACT}"
            ) from error
        if is_later:
            raise SmertiError(f"The {self.name} {self.role} was saved by a later version. Upgrade spacy-smerti.")
        return self

    def _restore(self, saved: dict[str, Any]) -> None:
        vocabulary = Vocabulary(saved["spellings"], saved["unknown_words"])
        learnt = {name: saved[name] for name in self._learnt}
        # Building a network draws random weights, which must not move the caller's generator.
        with MODEL_LOCK, torch.random.fork_rng(devices=[]):
            network = self._new_network(vocabulary, learnt).eval()
        network.load_state_dict(safetensors.torch.load(saved["weights"]))
        self._adopt(network, vocabulary, learnt)

    def to_disk(self, path: Path | str) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, self.saved_file).write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str) -> Self:
        file = Path(path, self.saved_file)
        if not file.is_file():
            raise SmertiError(f"{file} is missing. {_LOAD_INTACT}")
        return self.from_bytes(file.read_bytes())
