"""Training the masked language model further, on whole words."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from ..core.tokens import WORD
from ..english.words.strings import is_content_word, with_topic
from .batching import padded_batches
from .exercises import Exercise
from .learning import training_mode
from .masked_lm_weights import MaskedLMWeights
from .protocol import Mark

# A text is cut into rows of about this many subwords, which is more context than a gap is shown in use.
MAX_ROW_SUBWORDS = 128
MAX_WORD_SUBWORDS = 32
# The share of training texts that are headed by a topic. The paper preset shows the model none, so it learns both.
HEADED_SHARE = 0.5
# The topic is chosen among the first this many words, so that a long text costs no more.
MAX_TOPIC_WORDS = 24


def learn(weights: MaskedLMWeights, exercises: Sequence[Exercise], dropout: float) -> float:
    # Drawn from the generator that [training] seed seeds.
    headed = [_name_topic(weights, each) if random.random() < HEADED_SHARE else each for each in exercises]
    rows, answers = _encode(weights, headed)
    subwords = sum(len(word) for words in answers for word in words)
    total = 0.0
    with training_mode(weights.network, dropout):
        for _, logits, targets in _predict(weights, rows, answers):
            loss = nn.functional.cross_entropy(logits, targets, reduction="sum") / subwords
            loss.backward()
            total += loss.item()
    return total


@torch.no_grad()
def assess(weights: MaskedLMWeights, exercises: Sequence[Exercise]) -> list[Mark]:
    """A word of several subwords has them all masked at once, and is correct if each is."""
    rows, answers = _encode(weights, exercises)
    marks: list[list[Mark]] = [[] for _ in rows]
    for batch, logits, targets in _predict(weights, rows, answers):
        words = [(index, len(word)) for index in batch for word in answers[index]]
        lengths = [length for _, length in words]
        losses = nn.functional.cross_entropy(logits, targets, reduction="none").cpu().split(lengths)
        hits = (logits.argmax(-1) == targets).cpu().split(lengths)
        for (index, _), loss, hit in zip(words, losses, hits, strict=True):
            marks[index].append(Mark(-loss.sum().item(), bool(hit.all())))
    return [mark for row in marks for mark in row]


def _name_topic(weights: MaskedLMWeights, exercise: Exercise) -> Exercise:
    """In use, a text is headed by its new entity, and the gaps are the words that go with that. So here it is headed
    by the word in sight that is most like a hidden one, and the model learns to heed the heading.
    """
    shown = [word for piece in exercise.pieces for word in WORD.findall(piece) if is_content_word(word)]
    answers = exercise.answers[:MAX_TOPIC_WORDS]
    hidden = {answer.lower() for answer in exercise.answers}
    pairs = [(word, answer) for word in shown[:MAX_TOPIC_WORDS] if word.lower() not in hidden for answer in answers]
    if not pairs:
        return exercise
    _, (topic, _) = max(zip(weights.likeness(pairs), pairs, strict=True))
    return exercise._replace(pieces=[with_topic(topic, exercise.pieces[0]), *exercise.pieces[1:]])


def _encode(weights: MaskedLMWeights, exercises: Sequence[Exercise]) -> tuple[list[list[int]], list[list[list[int]]]]:
    """Inputs with a mask for each subword of each answer, and those subwords. A long text becomes several inputs."""
    rows, answers = [], []
    for exercise in exercises:
        spaced = [" " * weights.is_spaced(exercise.pieces, gap) + word for gap, word in enumerate(exercise.answers)]
        pieces, (_, *words) = weights.encode_parts([[piece.rstrip(" ") for piece in exercise.pieces], ["", *spaced]])
        parts: list[tuple[list[list[int]], list[list[int]]]] = [([pieces[0]], [])]
        length = len(pieces[0])
        for word, piece in zip(words, pieces[1:], strict=True):
            word = word[:MAX_WORD_SUBWORDS] or [weights.tokenizer.unk_token_id]
            length += len(word) + len(piece)
            if length >= MAX_ROW_SUBWORDS and parts[-1][1]:
                parts.append(([[]], []))
                length = len(word) + len(piece)
            parts[-1][0].extend([*[[]] * (len(word) - 1), piece])
            parts[-1][1].append(word)
        rows += [weights.row(part) for part, _ in parts]
        answers += [part_words for _, part_words in parts]
    return rows, answers


def _predict(
    weights: MaskedLMWeights, rows: Sequence[Sequence[int]], answers: Sequence[Sequence[Sequence[int]]]
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Yield the indices of some rows, the logits at their masks, and the subwords that belong there."""
    for batch, ids, attention in padded_batches(rows, weights.tokenizer.pad_token_id, weights.network.device):
        targets = ids.new_tensor([subword for index in batch for word in answers[index] for subword in word])
        yield batch, weights.logits_at_masks(ids, attention), targets
