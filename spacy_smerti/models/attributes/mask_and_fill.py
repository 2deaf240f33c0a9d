"""The default engine's model: a classifier, the words that mark each label, and a masked language model to write."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy
import srsly
import torch
from thinc.api import Optimizer

from ...core.errors import SmertiError
from ..classifier import ClassifierWeights
from ..learning import training_mode
from ..masked_lm import MaskedLM
from ..pretrained import PretrainedShim
from ..protocol import TrainableModel
from ..upper_layers import UpperLayers
from .markers import Markers
from .protocol import Labelled

FORMAT = 1
MARKERS_FILE = "markers.json"


class MaskAndFill(TrainableModel):
    def __init__(self, classifier: str, language_model: str) -> None:
        self._shim = PretrainedShim(classifier, ClassifierWeights)
        self.language_model = MaskedLM(language_model)
        super().__init__("mask_and_fill", shims=[self._shim], layers=[self.language_model])
        self._markers: Markers | None = None
        self._upper_layers = UpperLayers(self._shim)

    @property
    def classifier(self) -> ClassifierWeights:
        return self._shim.weights

    @property
    def labels(self) -> Sequence[str]:
        return self.classifier.labels

    @property
    def is_at_hand(self) -> bool:
        return self._shim.is_at_hand

    @property
    def markers(self) -> Markers:
        if self._markers is None:
            self._markers = Markers(self.labels, {})
        return self._markers

    @property
    def may_be_sentiment(self) -> bool:
        """Whether its labels are praise and blame. That is assumed where only a download could tell."""
        return not self.is_at_hand or (len(self.labels) == 2 and self.markers.knows_sentiment)

    def load(self) -> None:
        if not self.labels:
            raise SmertiError(
                f"{self._shim.name!r} is no text classifier, so it knows no attribute. Name a classifier, or "
                "train this one with `spacy project run train_rewriter`."
            )
        self.language_model.load()

    def classify(self, texts: Sequence[str]) -> numpy.ndarray:
        return self.classifier.classify(texts)

    infer = classify

    def start_training(self, examples: Iterable[Labelled]) -> None:
        markers = Markers.count(examples)
        self._shim.own_weights().relabel(markers.labels)
        self._markers, self._upper_layers = markers, UpperLayers(self._shim)

    def learn(self, examples: Sequence[Labelled], dropout: float) -> float:
        weights = self._upper_layers.weights()
        columns = torch.tensor([weights.labels.index(label) for _, label in examples], device=weights.network.device)
        total = 0.0
        with training_mode(weights.network, dropout):
            for batch, logits in weights.logits([text for text, _ in examples]):
                loss = torch.nn.functional.cross_entropy(logits, columns[batch], reduction="sum") / len(examples)
                loss.backward()
                total += loss.item()
        return total

    def finish_update(self, optimizer: Optimizer) -> None:
        self._upper_layers.step(optimizer)

    def _saved_markers(self) -> dict[str, Any]:
        return {"format": FORMAT, "labels": list(self.markers.labels), "counts": self.markers.counts}

    def _restore_markers(self, saved: Any) -> None:
        if saved["format"] > FORMAT:
            raise SmertiError("This attribute rewriter was saved by a later version. Upgrade spacy-smerti.")
        if tuple(saved["labels"]) != self.labels:
            raise SmertiError("The saved classifier and markers have different labels. Copy the pipeline again.")
        self._markers = Markers(saved["labels"], saved["counts"])

    def to_disk(self, path: Path | str) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._shim.to_disk(Path(path, "classifier"))
        self.language_model.to_disk(Path(path, "language_model"))
        srsly.write_json(Path(path, MARKERS_FILE), self._saved_markers(), indent=0)

    def from_disk(self, path: Path | str) -> MaskAndFill:
        self._shim.from_disk(Path(path, "classifier"))
        self.language_model.from_disk(Path(path, "language_model"))
        try:
            saved = srsly.read_json(Path(path, MARKERS_FILE))
        except ValueError as error:
            raise SmertiError(f"{Path(path, MARKERS_FILE)} is missing or damaged. Copy the pipeline again.") from error
        self._restore_markers(saved)
        return self

    def to_bytes(self) -> bytes:
        models = {"classifier": self._shim.to_bytes(), "language_model": self.language_model.to_bytes()}
        return srsly.msgpack_dumps({**models, **self._saved_markers()})

    def from_bytes(self, bytes_data: bytes) -> MaskAndFill:
        saved: Any = srsly.msgpack_loads(bytes_data)
        self._shim.from_bytes(saved["classifier"])
        self.language_model.from_bytes(saved["language_model"])
        self._restore_markers(saved)
        return self
