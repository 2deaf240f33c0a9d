"""The Thinc model around either network."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...core.tokens import TOKEN
from ...models.exercises import Exercise, Masking
from ...models.learning import Adam, training_mode
from ...models.protocol import Cloze, Guesses, Mark
from ..from_scratch import FromScratch
from ..vocabulary import RESERVED, UNKNOWN
from .gap_decoding import Forced, GreedyFill, force, write_greedily
from .network import EncoderDecoder

# More guesses give steering more to choose from, and the sentence encoder more to embed.
GUESSES = 150
# Larger batches are faster, and each gap in one holds a number for every word of the vocabulary.
BATCH_SIZE = 64


class Seq2Seq(FromScratch):
    saved_file, role, command = "seq2seq.msgpack", "infiller", "train"

    def __init__(
        self,
        name: str,
        make_network: Callable[[int], EncoderDecoder],
        *,
        vocabulary_size: int,
        label_smoothing: float,
        mask_rates: Sequence[float],
    ) -> None:
        super().__init__(name, make_network, vocabulary_size)
        self.masking = Masking(tuple(mask_rates))
        self._label_smoothing = label_smoothing

    @torch.no_grad()
    def guess(self, clozes: Sequence[Cloze]) -> list[list[Guesses]]:
        """Each gap's first guess is the greedy decoding, of any length. The rest are the likeliest single words."""
        network = self._ready()
        writable = torch.tensor(self._vocabulary.writable(), device=network.word_bias.device)
        sources = [self._vocabulary.encode_with_gaps(cloze.pieces) for cloze in clozes]
        guesses: list[list[Guesses]] = [[] for _ in clozes]
        for batch in _batches(sources):
            for fill in write_greedily(network, [sources[index] for index in batch], writable):
                index = batch[fill.text_index]
                wanted = clozes[index].wanted[len(guesses[index])] if clozes[index].wanted else ()
                guesses[index].append(self._guesses(fill, wanted, writable))
        return guesses

    infer = guess

    def _guesses(self, fill: GreedyFill, wanted: Sequence[str], writable: torch.Tensor) -> Guesses:
        best = fill.single_words.masked_fill(~writable, -math.inf).topk(min(GUESSES, int(writable.sum())))
        others = {
            self._vocabulary.decode([word]): value
            for word, value in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        }
        for word in wanted:
            if len(ids := self._vocabulary.encode(word)) == 1:
                others[word] = fill.single_words[ids[0]].item() - self._unknown_cost(ids)
        greedy = {self._vocabulary.decode(fill.words): fill.log_probability}
        return greedy | dict(sorted(others.items(), key=lambda guess: -guess[1]))

    def _unknown_cost(self, ids: Sequence[int]) -> float:
        return ids.count(UNKNOWN) * math.log(1 + self._vocabulary.unknown_words)

    @torch.no_grad()
    def assess(self, exercises: Sequence[Exercise]) -> list[Mark]:
        marks: list[list[Mark]] = [[] for _ in exercises]
        for batch in _batches(["".join(exercise.pieces) for exercise in exercises]):
            forced = self._force([exercises[index] for index in batch])
            correct = forced.word_logits[:, RESERVED:].argmax(-1) + RESERVED == forced.words
            owners = [index for index in batch for answer in self._answers(exercises[index]) for _ in answer]
            columns = (forced.words.tolist(), forced.log_probabilities().tolist(), correct.tolist())
            for index, word, log_probability, is_correct in zip(owners, *columns, strict=True):
                marks[index].append(Mark(log_probability - self._unknown_cost([word]), is_correct))
        return [mark for own in marks for mark in own]

    def _answers(self, exercise: Exercise) -> list[list[int]]:
        return [self._vocabulary.encode(answer) or [UNKNOWN] for answer in exercise.answers]

    def _force(self, exercises: Sequence[Exercise]) -> Forced:
        sources = [self._vocabulary.encode_with_gaps(exercise.pieces) for exercise in exercises]
        return force(self._ready(), sources, [self._answers(exercise) for exercise in exercises])

    def start_training(self, texts: Iterable[str]) -> None:
        self._start(*self._read_corpus(texts, TOKEN.findall))

    def learn(self, exercises: Sequence[Exercise], dropout: float) -> float:
        network = self._ready()
        self._adam = self._adam or Adam(network.parameter_groups())
        with training_mode(network, dropout):
            forced = self._force(exercises)
            loss = cross_entropy(forced.word_logits, forced.words, label_smoothing=self._label_smoothing)
            loss = loss + binary_cross_entropy_with_logits(forced.closing_logits, forced.closes.float())
            loss.backward()
        return loss.item()


def _batches(items: Sequence[Sequence]) -> Iterator[list[int]]:
    """The indices of `items`, in batches of about one length."""
    order = sorted(range(len(items)), key=lambda index: len(items[index]))
    return (order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE))
