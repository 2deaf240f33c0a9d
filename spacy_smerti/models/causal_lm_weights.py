"""A Hugging Face causal language model, ready to read many short texts that share a prompt."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

from . import subwords
from .adapters import Adapter, make_adaptable
from .int8 import has_int8, in_floats, use_floats, use_int8
from .prefix_tree import ATTENTION, Ids, PrefixTree, Verdict

# A quicker way to run the model serves only if it moves the log probabilities of these words no further, on average.
SAMPLE = "After the storm, two neighbours carried the broken fence to the road and went home for a late supper."
MAX_PACKING_ERROR, MAX_ROUNDING_ERROR = 0.02, 0.3
MAX_TOKENS = 1024
MAX_ANSWERS = 20_000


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
        (sample,), usual = self.encode([SAMPLE], is_start=True), self.network.config._attn_implementation
        if has_int8(self.network.device):
            use_int8(self.network)
        if not has_int8(self.network.device) or not _holds(lambda: self._rounding_error(sample) < MAX_ROUNDING_ERROR):
            use_floats(self.network)
        self._can_pack = _holds(lambda: self._packing_error(sample) < MAX_PACKING_ERROR)
        if not self._can_pack:
            self.network.set_attn_implementation(usual)
        make_adaptable(self.network)
        self.forget()

    def _rounding_error(self, sample: Ids) -> float:
        with in_floats():
            exact = self._stock_pass(sample)
        # The first token has outsize features, and so an outsize error. Prompts are longer than that.
        return float((self._stock_pass(sample) - exact)[1:].abs().mean())

    def _packing_error(self, sample: Ids) -> float:
        """Of reading a text in one row with another. A model that mixes tokens outside attention can't."""
        with in_floats():
            exact = self._stock_pass(sample)
            self.network.set_attn_implementation(ATTENTION)
            _, packed = PrefixTree(self.network).read([(sample[-4:], sample[:1]), (sample[:1], sample[1:])])
        return float((torch.tensor([verdict.log_prob for verdict in packed]) - exact).abs().mean())

    @torch.inference_mode()
    def _stock_pass(self, ids: Ids) -> Tensor:
        row = torch.tensor([ids], device=self.network.device)
        log_probs = self.network(input_ids=row, use_cache=False).logits[0, :-1].log_softmax(-1)
        return log_probs.gather(1, row.T[1:])[:, 0].cpu()

    def forget(self) -> None:
        """Drop all that has been read."""
        self._trees: dict[tuple[Adapter | None, torch.device], PrefixTree] = {}
        self._lock = Lock()
        self.answers: dict[Any, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name not in ("_trees", "_lock", "answers")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.forget()

    def encode(self, texts: Sequence[str], *, is_start: bool = False) -> list[list[int]]:
        """The token ids of texts that start a row, or else that follow others."""
        if self._marks_start and not is_start:
            return subwords.encode_continuations(self.tokenizer, texts)
        return subwords.encode(self.tokenizer, texts, add_special_tokens=is_start)

    def read(self, asked: Sequence[tuple[Ids, Ids]], adapter: Adapter | None = None) -> list[list[Verdict]]:
        # In this order a text's rows are neighbours, and attend to little but their own tokens.
        order = sorted(range(len(asked)), key=lambda index: asked[index])
        with self._lock:
            found = dict(zip(order, self._tree(adapter).read([asked[index] for index in order]), strict=True))
        return [found[index] for index in range(len(asked))]

    def likeliest(self, contexts: Sequence[Ids], count: int, adapter: Adapter | None = None) -> list[dict[int, float]]:
        with self._lock:
            return self._tree(adapter).likeliest(contexts, count)

    def remembered(self, keys: Sequence[Any], answer: Callable[[list], Sequence]) -> list:
        """A later step repeats the questions of an earlier one, often after their tokens have been dropped."""
        found = {key: self.answers.get(key) for key in keys}
        asked = [key for key, known in found.items() if known is None]
        fresh = dict(zip(asked, answer(asked) if asked else (), strict=True))
        if len(self.answers) > MAX_ANSWERS:
            self.answers.clear()
        self.answers.update(fresh)
        return [fresh.get(key, found[key]) for key in keys]

    def _tree(self, adapter: Adapter | None) -> PrefixTree:
        device = self.network.device
        if (adapter, device) not in self._trees:
            self._trees[adapter, device] = PrefixTree(
                self.network, adapter and adapter.on(device), can_pack=self._can_pack
            )
        return self._trees[adapter, device]


def _holds(check: Callable[[], bool]) -> bool:
    # A model that was not built to be run this way may fail in any manner.
    try:
        return check()
    except Exception:
        return False
