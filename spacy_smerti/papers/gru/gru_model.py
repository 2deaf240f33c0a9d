"""The Thinc model around the networks of any of the methods."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

import numpy
import torch
from thinc.api import Optimizer
from torch.nn.utils.rnn import pad_sequence

from ...core.errors import SmertiError
from ...english.words.strings import divide_words, split_words, tidy
from ...models.attributes.protocol import Labelled
from ...models.batching import padded_batches
from ...models.learning import Adam, training_mode
from ..from_scratch import FromScratch
from ..vocabulary import GAP, PAD, RESERVED, START, STOP, UNKNOWN, Vocabulary
from .recipe import Minibatch, Networks, Recipe, other_labels

# How many words longer than its input a result may be. One that runs on beyond that is a loop.
MAX_GROWTH = 8
UNKNOWN_WORD = "<unk>"


class GRURewriter(FromScratch):
    saved_file, role, command = "content_gru.msgpack", "rewriter", "train_rewriter"
    is_at_hand = True

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe.name, recipe.networks, recipe.vocabulary_size, labels=[], longest_seen=0, steps_done=0)
        self._recipe = recipe

    def _new_network(self, vocabulary: Vocabulary, learnt: dict[str, Any]) -> Networks:
        return self._make_network(len(vocabulary), len(learnt["labels"]))

    @property
    def labels(self) -> Sequence[str]:
        return self._learnt["labels"]

    @property
    def longest(self) -> int:
        """The most words and marks that `regenerate` handles well: it can't copy more than it was trained on."""
        self._ready()
        return min(self._recipe.max_words, self._learnt["longest_seen"])

    def knows(self, word: str) -> bool:
        return self._vocabulary.ids([word]) != [UNKNOWN]

    @torch.no_grad()
    def classify(self, texts: Sequence[str]) -> numpy.ndarray:
        network = self._ready()
        scores = numpy.zeros((len(texts), len(self.labels)), "float32")
        for batch, ids, _ in padded_batches([self._row(split_words(text)) for text in texts], PAD, network.device):
            scores[batch] = network.classifier(ids).log_softmax(-1).cpu().numpy()
        return scores

    infer = classify

    def regenerate(
        self, sentences: Sequence[Sequence[str]], targets: Sequence[str], may_add: Callable[[str], bool]
    ) -> list[list[str | None] | None]:
        """The words of each sentence, decoded greedily with its target; None where that has no end.

        A result holds the sentence's own words and those that `may_add` accepts, with None for an unknown word.
        """
        written = self._write(sentences, targets, lambda word: word is not None and may_add(word))
        return [words if has_end else None for words, has_end in written]

    def decode(self, texts: Sequence[str], targets: Sequence[str]) -> list[str]:
        """The decoder's own version of each text, for study: any word may be in it, and a loop is only cut short."""
        sentences = [split_words(text) for text in texts]
        pieces = [(i, own[piece]) for i, own in enumerate(sentences) for piece in divide_words(own, self.longest)]
        written = self._write([words for _, words in pieces], [targets[i] for i, _ in pieces], lambda word: True)
        results: list[list[str]] = [[] for _ in texts]
        for (index, _), (words, _) in zip(pieces, written, strict=True):
            results[index] += [word or UNKNOWN_WORD for word in words]
        return [tidy(" ".join(words)) for words in results]

    @torch.no_grad()
    def _write(
        self, sentences: Sequence[Sequence[str]], targets: Sequence[str], may_add: Callable[[str | None], bool]
    ) -> list[tuple[list[str | None], bool]]:
        """The words written for each sentence, and whether they came to an end."""
        network = self._ready()
        spellings = [*[None] * RESERVED, *self._vocabulary.spellings]
        addable = torch.tensor(list(map(may_add, spellings)), device=network.device)
        results = {}
        for batch, ids, _ in padded_batches([self._row(words) for words in sentences], PAD, network.device):
            allowed = addable.repeat(len(batch), 1).scatter(1, ids, True)
            allowed[:, [PAD, GAP, START]] = False
            labels = self._label_ids(targets[index] for index in batch)
            # The label that a text is taken to have is the likeliest one but its target.
            sources = network.classifier(ids).scatter(1, labels[:, None], -math.inf).argmax(1)
            content = network.generator.read(ids, sources)
            written = network.generator.write_greedily(content, labels, allowed, ids.shape[1] + MAX_GROWTH)
            for index, row in zip(batch, written.tolist(), strict=True):
                row = row[: len(sentences[index]) + MAX_GROWTH + 1]
                results[index] = [spellings[word] for word in takewhile(STOP.__ne__, row)], STOP in row
        return [results[index] for index in range(len(sentences))]

    def _row(self, words: Sequence[str]) -> list[int]:
        return [*self._vocabulary.ids(words), STOP]

    def _label_ids(self, labels: Iterable[str]) -> torch.Tensor:
        ids = []
        for label in labels:
            if label not in self.labels:
                raise SmertiError(f"The {self.name} rewriter has no label {label!r}. Use: {', '.join(self.labels)}.")
            ids.append(self.labels.index(label))
        return torch.tensor(ids, device=self._ready().device)

    def start_training(self, examples: Iterable[Labelled]) -> None:
        labels: set[str] = set()
        lengths: Counter[int] = Counter()
        tokens: Counter[str] = Counter()

        def texts() -> Iterator[str]:
            for text, label in examples:
                words = split_words(text)
                labels.add(label)
                lengths.update(piece.stop - piece.start for piece in divide_words(words, self._recipe.max_words))
                tokens.update(words)
                yield text

        vocabulary, _ = self._read_corpus(texts(), split_words)
        if len(labels) < 2:
            raise SmertiError(f"Every text has the label {min(labels)!r}. Give a corpus with two labels or more.")
        occurrences = [0] * len(vocabulary)
        occurrences[STOP] = lengths.total()
        for word, count in zip(vocabulary.ids(tokens), tokens.values(), strict=True):
            occurrences[word] += count
        self._start(vocabulary, occurrences, labels=sorted(labels), longest_seen=max(lengths), steps_done=0)

    def learn(self, examples: Sequence[Labelled], dropout: float) -> float:
        """A text of more than `max_words` is learnt in pieces, each with the text's label."""
        network = self._ready()
        rows, labels = [], []
        for text, label in examples:
            words = split_words(text)
            for piece in divide_words(words, self._recipe.max_words):
                rows.append(torch.tensor(self._row(words[piece])))
                labels.append(label)
        if not rows:
            return 0.0
        ids = pad_sequence(rows, batch_first=True, padding_value=PAD).to(network.device)
        self._adam = self._adam or Adam([(network.parameters(), 1.0)])
        with training_mode(network, dropout):
            own = self._label_ids(labels)
            batch = Minibatch(ids, own, other_labels(own, len(self.labels)))
            return self._recipe.measure(network, batch, self._learnt["steps_done"]).backward(network)

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam:
            self._adam.step(optimizer)
            self._learnt["steps_done"] += 1
