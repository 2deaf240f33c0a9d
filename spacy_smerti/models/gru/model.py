"""The Thinc model around the networks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import srsly
import torch
from thinc.api import Optimizer
from thinc.util import get_torch_default_device
from torch.nn.utils.rnn import pad_sequence

from ...core.errors import SmertiError
from ..attributes.protocol import AttributeModel, Labelled
from ..batching import padded_batches
from ..learning import Adam, network_from_bytes, read_saved, training_mode, unpacked, weights_to_bytes
from ..seq2seq.vocabulary import PAD, RESERVED, STOP, UNKNOWN, Vocabulary
from .losses import Recipe, measure
from .network import Network
from .words import is_word, pieces, split

FORMAT = 1
SAVED_FILE = "content_gru.msgpack"
# How many words longer than its input a result may be. One that runs on beyond that is a loop.
MAX_GROWTH = 8


class ContentGRU(AttributeModel):
    def __init__(
        self, make_network: Callable[[int, int], Network], recipe: Recipe, *, vocabulary_size: int, max_words: int
    ) -> None:
        super().__init__("ContentGRU")
        self._make_network = make_network
        self._recipe = recipe
        self._vocabulary_size = vocabulary_size
        self._max_words = max_words
        self._vocabulary = Vocabulary([], 0)
        self._labels: list[str] = []
        self._network: Network | None = None
        self._adam: Adam | None = None
        self._longest_seen = 0
        self._steps_done = 0

    @property
    def labels(self) -> Sequence[str]:
        return self._labels

    @property
    def longest(self) -> int:
        """The most words and marks that `regenerate` handles well: it can't copy more than it was trained on."""
        self._ready()
        return min(self._max_words, self._longest_seen)

    def knows(self, word: str) -> bool:
        return self._vocabulary.ids([word]) != [UNKNOWN]

    def load(self) -> None:
        self._ready()

    def _ready(self) -> Network:
        if self._network is None:
            raise SmertiError(
                f"The {self.name} rewriter has no weights, as it is not pretrained. "
                "Train it with `spacy project run train_rewriter`, and load the pipeline that this saves."
            )
        device = get_torch_default_device()
        if self._network.device != device:
            self._network.to(device)
            self._adam = None
        return self._network

    @torch.no_grad()
    def classify(self, texts: Sequence[str]) -> numpy.ndarray:
        network = self._ready()
        scores = numpy.zeros((len(texts), len(self._labels)), "float32")
        for batch, ids, _ in padded_batches([self._row(split(text)) for text in texts], PAD, network.device):
            scores[batch] = network.classifier(ids).log_softmax(-1).cpu().numpy()
        return scores

    @torch.no_grad()
    def regenerate(
        self, sentences: Sequence[Sequence[str]], targets: Sequence[str], may_add: Callable[[str], bool]
    ) -> list[list[str | None] | None]:
        """Each sentence, as `words.split` divides it, decoded greedily with its target; None where that has no end.

        A result holds the sentence's own words and those that `may_add` accepts, with None for an unknown word.
        """
        network = self._ready()
        spellings = [*[None] * RESERVED, *self._vocabulary.spellings]
        addable = torch.tensor([word is not None and may_add(word) for word in spellings], device=network.device)
        results: list[list[str | None] | None] = [None] * len(sentences)
        for batch, ids, _ in padded_batches([self._row(words) for words in sentences], PAD, network.device):
            allowed = addable.repeat(len(batch), 1).scatter(1, ids, True)
            allowed[:, PAD] = False
            labels = self._label_ids(targets[index] for index in batch)
            written = network.generator.write_greedily(ids, labels, allowed, ids.shape[1] + MAX_GROWTH)
            for index, row in zip(batch, written.tolist(), strict=True):
                if STOP in row[: len(sentences[index]) + MAX_GROWTH + 1]:
                    results[index] = [spellings[word] for word in row[: row.index(STOP)]]
        return results

    def _row(self, words: Sequence[str]) -> list[int]:
        return [*self._vocabulary.ids(words), STOP]

    def _label_ids(self, labels: Iterable[str]) -> torch.Tensor:
        ids = []
        for label in labels:
            if label not in self._labels:
                raise SmertiError(f"The {self.name} rewriter has no label {label!r}. Use: {', '.join(self._labels)}.")
            ids.append(self._labels.index(label))
        return torch.tensor(ids, device=self._ready().device)

    def start_training(self, examples: Iterable[Labelled]) -> None:
        labels: set[str] = set()
        lengths: Counter[int] = Counter()
        tokens: Counter[str] = Counter()

        def texts() -> Iterator[str]:
            for text, label in examples:
                words = split(text)
                labels.add(label)
                lengths.update(piece.stop - piece.start for piece in pieces(words, self._max_words))
                tokens.update(words)
                yield text

        vocabulary, _ = Vocabulary.build(texts(), self._vocabulary_size, split)
        if not any(map(is_word, vocabulary.spellings)):
            raise SmertiError(f"The {self.name} rewriter found no word to learn. Give it a corpus that has text.")
        if len(labels) < 2:
            raise SmertiError(f"Every text has the label {min(labels)!r}. Give a corpus with two labels or more.")
        occurrences = [0] * len(vocabulary)
        occurrences[STOP] = lengths.total()
        for word, count in zip(vocabulary.ids(tokens), tokens.values(), strict=True):
            occurrences[word] += count
        self._network = self._make_network(len(vocabulary), len(labels)).eval()
        self._network.generator.start_from_frequencies(occurrences)
        self._vocabulary, self._labels, self._adam = vocabulary, sorted(labels), None
        self._longest_seen, self._steps_done = max(lengths), 0

    def learn(self, examples: Sequence[Labelled], dropout: float) -> float:
        """A text of more than `max_words` is learnt in pieces, each with the text's label."""
        network = self._ready()
        rows, labels = [], []
        for text, label in examples:
            words = split(text)
            for piece in pieces(words, self._max_words):
                rows.append(torch.tensor(self._row(words[piece])))
                labels.append(label)
        if not rows:
            return 0.0
        ids = pad_sequence(rows, batch_first=True, padding_value=PAD).to(network.device)
        self._adam = self._adam or Adam([(network.parameters(), 1.0)])
        with training_mode(network, dropout):
            return measure(network, ids, self._label_ids(labels), self._recipe, self._steps_done).backward(network)

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam:
            self._adam.step(optimizer)
            self._steps_done += 1

    def to_bytes(self) -> bytes:
        saved: dict[str, Any] = {"format": FORMAT, "weights": None}
        if self._network is not None:
            saved.update(
                weights=weights_to_bytes(self._network),
                spellings=self._vocabulary.spellings,
                unknown_words=self._vocabulary.unknown_words,
                labels=self._labels,
                longest_seen=self._longest_seen,
                steps_done=self._steps_done,
            )
        return srsly.msgpack_dumps(saved)

    def from_bytes(self, bytes_data: bytes) -> ContentGRU:
        with unpacked(bytes_data, f"{self.name} rewriter", FORMAT) as saved:
            if saved["weights"] is not None:
                vocabulary, labels = Vocabulary(saved["spellings"], saved["unknown_words"]), list(saved["labels"])
                make_network = partial(self._make_network, len(vocabulary), len(labels))
                self._network = network_from_bytes(make_network, saved["weights"])
                self._vocabulary, self._labels, self._adam = vocabulary, labels, None
                self._longest_seen, self._steps_done = saved["longest_seen"], saved["steps_done"]
        return self

    def to_disk(self, path: Path | str) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, SAVED_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str) -> ContentGRU:
        return self.from_bytes(read_saved(Path(path, SAVED_FILE)))
