"""A Hugging Face masked language model, run so that only the masks reach its output layer."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

import torch
from torch.nn.functional import embedding_bag, normalize
from transformers import AutoModelForMaskedLM, AutoTokenizer

from . import subwords
from .batching import padded_batches

MAX_SUBWORDS = 256
# In these families nothing after the last attention block mixes positions, so only the masks need go through it.
BERT_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")

_MASKS: ContextVar[torch.Tensor | None] = ContextVar("masks", default=None)


def _keep_masked_states(module: Any, inputs: Any, output: Any) -> Any:
    masks = _MASKS.get()
    if masks is None:
        return output
    if isinstance(output, tuple):
        return (output[0][masks][None], *output[1:])
    output.last_hidden_state = output.last_hidden_state[masks][None]
    return output


class WholeWords(NamedTuple):
    """The subwords that start a word of the language, with their ids after a space and with none before them."""

    words: list[str]
    columns: dict[str, int]
    spaced_ids: torch.Tensor
    bare_ids: torch.Tensor
    # Their mean vector.
    centre: torch.Tensor


class MaskedLMWeights:
    def __init__(self, source: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.network, report = AutoModelForMaskedLM.from_pretrained(source, output_loading_info=True)
        if report["missing_keys"] or self.tokenizer.mask_token_id is None:
            raise ValueError("it is not a masked language model")
        base = self.network.base_model
        last = base.encoder.layer[-1].attention if self.network.config.model_type in BERT_FAMILIES else base
        last.register_forward_hook(_keep_masked_states)
        self.is_uncased = self.tokenizer.tokenize(" The") == self.tokenizer.tokenize(" the")
        self._marks_start = subwords.marks_start(self.tokenizer)
        self._whole_words: WholeWords | None = None

    def whole_words(self) -> WholeWords:
        if self._whole_words is None:
            vocabulary = self.tokenizer.get_vocab()
            marker = self.tokenizer.tokenize(" the")[0].removesuffix("the")
            spaced = sorted((n, piece[len(marker) :]) for piece, n in vocabulary.items() if piece.startswith(marker))
            words = {word: index for index, word in spaced if word.isascii() and word.isalpha()}
            spaced_ids = torch.tensor(list(words.values()))
            self._whole_words = WholeWords(
                list(words),
                {word: column for column, word in enumerate(words)},
                spaced_ids,
                torch.tensor([vocabulary.get(word, index) for word, index in words.items()]),
                self.network.get_input_embeddings().weight.detach()[spaced_ids[::8]].mean(0),
            )
        return self._whole_words

    def likeness(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The cosine of each pair of words, a word of several subwords taking their mean.

        The model's own word vectors tell things of one sort from things merely related.
        """
        if not pairs:
            return []
        table = self.network.get_input_embeddings().weight.detach()
        words = {word: row for row, word in enumerate(dict.fromkeys(word for pair in pairs for word in pair))}
        encoded = self.encode([f" {word}" for word in words])
        ids = torch.tensor([index for ids in encoded for index in ids], device=table.device, dtype=torch.long)
        starts = torch.tensor([0, *map(len, encoded[:-1])], device=table.device).cumsum(0)
        vectors = normalize(embedding_bag(ids, table, starts) - self.whole_words().centre.to(table.device))
        firsts, seconds = ([words[pair[side]] for pair in pairs] for side in (0, 1))
        return (vectors[firsts] * vectors[seconds]).sum(1).tolist()

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return subwords.encode(self.tokenizer, texts)

    def encode_parts(self, texts: Sequence[Sequence[str]]) -> list[list[list[int]]]:
        """For each text, the subwords that its parts have in the whole. A space between two belongs to the second."""
        later = [part for text in texts for part in text[1:]]
        rest = iter(subwords.encode_continuations(self.tokenizer, later) if self._marks_start else self.encode(later))
        firsts = self.encode([text[0] for text in texts])
        return [[first, *(next(rest) for _ in text[1:])] for first, text in zip(firsts, texts, strict=True)]

    def is_spaced(self, pieces: Sequence[str], gap: int) -> bool:
        """Whether the tokenizer reads a space before the word that follows `pieces[gap]`."""
        return pieces[gap].endswith(" ") or (self._marks_start and gap == 0 and not pieces[0])

    def row(self, pieces: Sequence[Sequence[int]]) -> list[int]:
        """One input: the pieces with a mask between each two. Overlong pieces lose their middles."""
        if sum(map(len, pieces)) + len(pieces) > MAX_SUBWORDS:
            half = max(1, (MAX_SUBWORDS // len(pieces) - 1) // 2)
            pieces = [[*piece[:half], *piece[-half:]] if len(piece) > 2 * half else piece for piece in pieces]
        ids = [self.tokenizer.cls_token_id]
        for piece in pieces:
            ids += [*piece, self.tokenizer.mask_token_id]
        return [*ids[:-1], self.tokenizer.sep_token_id]

    def logits_at_masks(self, ids: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        """One row for each mask, in reading order. The output layer runs nowhere else."""
        token = _MASKS.set(ids == self.tokenizer.mask_token_id)
        try:
            return self.network(input_ids=ids, attention_mask=attention).logits[0]
        finally:
            _MASKS.reset(token)

    def predict(self, rows: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Yield the indices of some rows, and the log probabilities at their masks."""
        for batch, ids, attention in padded_batches(rows, self.tokenizer.pad_token_id, self.network.device):
            with torch.inference_mode():
                log_probs = self.logits_at_masks(ids, attention).log_softmax(-1)
            yield batch, log_probs
