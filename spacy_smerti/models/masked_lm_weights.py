"""A Hugging Face masked language model, run so that only the masks reach its output layer."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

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


class MaskedLMWeights:
    def __init__(self, source: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.network, report = AutoModelForMaskedLM.from_pretrained(source, output_loading_info=True)
        if report["missing_keys"] or self.tokenizer.mask_token_id is None:
            raise ValueError("it is not a masked language model")
        base = self.network.base_model
        last = base.encoder.layer[-1].attention if self.network.config.model_type in BERT_FAMILIES else base
        last.register_forward_hook(_keep_masked_states)
        self._list_words()

    def _list_words(self) -> None:
        """Find the subwords that start a word, after a space and with none before them."""
        vocabulary = self.tokenizer.get_vocab()
        marker = self.tokenizer.tokenize(" the")[0].removesuffix("the")
        size = len(marker)
        spaced = sorted((index, piece[size:]) for piece, index in vocabulary.items() if piece.startswith(marker))
        spaced = [(index, word) for index, word in spaced if word.isascii() and word.isalpha()]
        self.words = [word for _, word in spaced]
        self.columns = {word: column for column, word in enumerate(self.words)}
        self.spaced_ids = torch.tensor([index for index, _ in spaced])
        self.bare_ids = torch.tensor([vocabulary.get(word, index) for index, word in spaced])
        self.is_uncased = self.tokenizer.tokenize(" The") == self.tokenizer.tokenize(" the")

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Subword ids, in which a special token that a user typed is plain text."""
        if not texts:
            return []
        return self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids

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
