"""A Hugging Face causal language model, ready to read many short texts that share a prompt."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy
from transformers import AutoModelForCausalLM, AutoTokenizer

from . import subwords
from .adapters import make_adaptable
from .int8 import has_int8, use_int8
from .prefix_tree import ATTENTION, Ids, PrefixTree

# How far rounding may move log probabilities on average, when a text shares its row.
PACKING = 0.01
MAX_TOKENS = 1024


class CausalLMWeights:
    def __init__(self, source: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source)
        loaded: Any = AutoModelForCausalLM.from_pretrained(source, output_loading_info=True)
        self.network, report = loaded
        config = self.network.config
        if report["missing_keys"] or (not getattr(config, "is_decoder", True) and self.tokenizer.mask_token):
            raise ValueError("it is not a causal language model")
        self.max_tokens = min(MAX_TOKENS, getattr(config, "max_position_embeddings", MAX_TOKENS))
        self._marks_start = subwords.marks_start(self.tokenizer)

    def set_precision(self) -> None:
        """The layers that multiply in integers keep their weights as they were stored."""
        if has_int8(self.network.device):
            use_int8(self.network)
        else:
            self.network.float()
        make_adaptable(self.network)
        self._can_pack = self._try_packing()
        self.forget()

    def forget(self) -> None:
        """Drop all that has been read."""
        self._tree = PrefixTree(self.network, can_pack=self._can_pack)
        self._lock = Lock()
        self.answers: dict[Any, float] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name not in ("_tree", "_lock", "answers")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.forget()

    def _try_packing(self) -> bool:
        """Whether texts may share a row. A model that mixes tokens outside attention has to read each alone."""
        if not self.network.is_backend_compatible() and self.network.config.model_type != "gpt2":
            return False
        asked, usual = [([10, 14, 15], [token]) for token in range(16, 48)], self.network.config._attn_implementation
        self.network.set_attn_implementation(ATTENTION)
        alone, packed = (PrefixTree(self.network).score(first + asked) for first in ([], [([10, 11, 12, 13], [14])]))
        if numpy.abs(numpy.subtract(alone, packed[1:])).mean() < PACKING:
            return True
        self.network.set_attn_implementation(usual)
        return False

    def encode(self, texts: Sequence[str], *, is_start: bool = False) -> list[list[int]]:
        """The token ids of texts that start a row, or else that follow others."""
        if self._marks_start and not is_start:
            return subwords.encode_continuations(self.tokenizer, texts)
        return subwords.encode(self.tokenizer, texts, add_special_tokens=is_start)

    def score(self, asked: Sequence[tuple[Ids, Ids]]) -> list[list[float]]:
        with self._lock:
            return self._tree_here().score(asked)

    def likeliest(self, contexts: Sequence[Ids], count: int) -> list[dict[int, float]]:
        with self._lock:
            return self._tree_here().likeliest(contexts, count)

    def _tree_here(self) -> PrefixTree:
        if self._tree.device != self.network.device:
            self._tree = PrefixTree(self.network, can_pack=self._can_pack)
        return self._tree
