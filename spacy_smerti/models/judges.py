"""The pretrained models that judge a text's fluency and tone. No exchange uses them."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from .batching import padded_batches
from .pretrained import PretrainedShim

# A longer text is judged for fluency in pieces, and for tone by its start: context against memory.
MAX_SUBWORDS = 512


class _Weights:
    kind: Any

    def __init__(self, source: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source)
        self.network, loading = self.kind.from_pretrained(source, output_loading_info=True)
        if loading["missing_keys"]:
            raise ValueError(f"it lacks the weights of an {self.kind.__name__}, and would judge at random")
        self.max_subwords = min(MAX_SUBWORDS, getattr(self.network.config, "max_position_embeddings", MAX_SUBWORDS))


class _LanguageModelWeights(_Weights):
    kind = AutoModelForCausalLM

    def __init__(self, source: str) -> None:
        super().__init__(source)
        if not getattr(self.network.config, "is_decoder", True) and self.tokenizer.mask_token is not None:
            raise ValueError("it is a masked language model, and fluency needs one that reads from left to right")
        self.start = self.tokenizer.bos_token_id
        if self.start is None:
            self.start = self.tokenizer.eos_token_id
        if self.start is None:
            raise ValueError("its tokenizer has no token to start a text with")


class _ClassifierWeights(_Weights):
    kind = AutoModelForSequenceClassification


class LanguageModelJudge:
    def __init__(self, name: str) -> None:
        self._weights = PretrainedShim(name, _LanguageModelWeights).weights

    def log_probabilities(self, texts: Sequence[str]) -> list[float]:
        weights = self._weights
        encoded = self._encode(texts)
        owners, pieces, size = [], [], weights.max_subwords - 1
        for index, subwords in enumerate(encoded):
            for start in range(0, len(subwords), size):
                owners.append(index)
                pieces.append([weights.start, *subwords[start : start + size]])
        totals = [0.0] * len(texts)
        with torch.inference_mode():
            for batch, ids, attention in padded_batches(pieces, weights.start, weights.network.device):
                logits = weights.network(input_ids=ids[:, :-1], use_cache=False).logits
                losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
                sums = (losses.view(len(batch), -1) * attention[:, 1:]).sum(1)
                for piece, loss in zip(batch, sums.tolist(), strict=True):
                    totals[owners[piece]] -= loss
        return totals

    def count_subwords(self, texts: Sequence[str]) -> list[int]:
        return list(map(len, self._encode(texts)))

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        # With a space before it, the first word is spelt as it is anywhere else.
        spaced = [f" {text}" for text in texts]
        return self._weights.tokenizer(spaced, add_special_tokens=False, verbose=False)["input_ids"]


class ClassifierJudge:
    def __init__(self, name: str) -> None:
        self._weights = PretrainedShim(name, _ClassifierWeights).weights
        self.labels = [label for _, label in sorted(self._weights.network.config.id2label.items())]

    def classes(self, texts: Sequence[str]) -> list[int]:
        tokenizer, network = self._weights.tokenizer, self._weights.network
        rows = tokenizer(list(texts), truncation=True, max_length=self._weights.max_subwords)["input_ids"]
        found: dict[int, int] = {}
        with torch.inference_mode():
            for batch, ids, attention in padded_batches(rows, tokenizer.pad_token_id, network.device):
                logits = network(input_ids=ids, attention_mask=attention).logits
                found.update(zip(batch, logits.argmax(-1).tolist(), strict=True))
        return [found[index] for index in range(len(texts))]
