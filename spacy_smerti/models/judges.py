"""The pretrained models that judge a text's fluency and tone. No exchange uses them."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from .batching import padded_batches
from .classifier import ClassifierWeights
from .pretrained import PretrainedShim

# A longer text is judged for fluency in pieces, and for tone by its start: context against memory.
MAX_SUBWORDS = 512


def _max_subwords(network: Any) -> int:
    return min(MAX_SUBWORDS, getattr(network.config, "max_position_embeddings", MAX_SUBWORDS))


class _LanguageModelWeights:
    def __init__(self, source: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source)
        loaded: Any = AutoModelForCausalLM.from_pretrained(source, output_loading_info=True)
        self.network, loading = loaded
        if loading["missing_keys"]:
            raise ValueError("it lacks the weights of an AutoModelForCausalLM, and would judge at random")
        if not getattr(self.network.config, "is_decoder", True) and self.tokenizer.mask_token is not None:
            raise ValueError("it is a masked language model, and fluency needs one that reads from left to right")
        self.start = self.tokenizer.bos_token_id
        if self.start is None:
            self.start = self.tokenizer.eos_token_id
        if self.start is None:
            raise ValueError("its tokenizer has no token to start a text with")


def _read_classifier(source: str) -> ClassifierWeights:
    weights = ClassifierWeights(source)
    if not weights.labels:
        raise ValueError("it lacks the weights of an AutoModelForSequenceClassification, and would judge at random")
    weights.max_subwords = _max_subwords(weights.network)
    return weights


class LanguageModelJudge:
    def __init__(self, name: str) -> None:
        self._weights = PretrainedShim(name, _LanguageModelWeights).weights

    def log_probabilities(self, texts: Sequence[str]) -> list[float]:
        weights = self._weights
        encoded = self._encode(texts)
        owners, pieces, size = [], [], _max_subwords(weights.network) - 1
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
        self._weights = PretrainedShim(name, _read_classifier).weights
        self.labels = [label for _, label in sorted(self._weights.network.config.id2label.items())]

    def classes(self, texts: Sequence[str]) -> list[int]:
        return self._weights.classify(texts).argmax(1).tolist()
