"""Training an adapter on lessons. Those that start alike share their first tokens, by an attention mask."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..core.errors import SmertiError
from .adapters import BASE, FILE, Adapter, adapted
from .causal_lm_weights import CausalLMWeights
from .split_network import SplitNetwork

PROGRESS = "progress.pt"


class Lesson(NamedTuple):
    prompt: str
    # What to write after it, in words and marks that each bring their space.
    answer: Sequence[str]
    # The head reads the answer's words from this one on, and finds none stale.
    first_read: int
    # It would find these words stale, after so many pieces of the answer.
    stale: Sequence[tuple[int, Sequence[str]]] = ()
    # At the end of these pieces, after so many of the answer, it would say whether their sentence is wrong.
    sentences: Sequence[tuple[int, Sequence[str], bool]] = ()


class LessonLosses(NamedTuple):
    writing: float
    marking: float


class Trainer:
    def __init__(self, weights: CausalLMWeights, adapter: Adapter) -> None:
        """`weights` are taken over: they read no queries afterwards."""
        device = weights.network.device
        self._weights, self.adapter = (
            weights,
            Adapter({name: tensor.to(device, copy=True) for name, tensor in adapter.tensors.items()}),
        )
        weights.network.requires_grad_(False).set_attn_implementation("sdpa")
        self._network = SplitNetwork(weights.network)
        self._trained = [
            tensor.requires_grad_() for name, tensor in sorted(self.adapter.tensors.items()) if name != BASE
        ]
        self.optimizer = torch.optim.AdamW(self._trained, betas=(0.9, 0.99), weight_decay=0.0, fused=True)

    def step(self, texts: Sequence[Sequence[Lesson]], rate: float) -> LessonLosses:
        """One update on the lessons of some texts. Gives the losses before it, for a lesson on average."""
        count, total = sum(map(len, texts)), torch.zeros(2)
        for lessons in texts:
            losses = self.losses(lessons) / count
            losses.sum().backward()
            total += losses.detach().cpu()
        torch.nn.utils.clip_grad_norm_(self._trained, 1.0)
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        return LessonLosses(*total.tolist())

    def save(self, folder: Path, identity: str, n_steps: int) -> None:
        """`identity` stands for the run. Its weights are kept twice, as resuming needs their full precision."""
        folder.mkdir(parents=True)
        (folder / FILE).write_bytes(self.adapter.to_bytes())
        torch.save((identity, n_steps, self._trained, self.optimizer.state_dict()), folder / PROGRESS)

    def restore(self, folder: Path, identity: str) -> int:
        """Gives the number of steps done."""
        its_identity, n_steps, tensors, moments = torch.load(folder / PROGRESS, map_location="cpu")
        if its_identity != identity:
            raise SmertiError(f"{folder} is from a run with other pairs or variables. Give the same, or train anew.")
        for tensor, saved in zip(self._trained, tensors, strict=True):
            tensor.data.copy_(saved)
        self.optimizer.load_state_dict(moments)
        return n_steps

    def losses(self, lessons: Sequence[Lesson]) -> Tensor:
        row = _Row(self._weights)
        for lesson in lessons:
            row.add(lesson)
        with adapted(self.adapter):
            states = self._network.states(**row.inputs())
        places, tokens = map(list, zip(*row.written, strict=True))
        writing = -self._network.log_probs(states[places])[range(len(tokens)), tokens].sum()
        odds, labels = self.adapter.stale_odds(states[list(row.marked)]), states.new_tensor(list(row.marked.values()))
        return torch.stack([writing, binary_cross_entropy_with_logits(odds, labels, reduction="sum")])


class _Row:
    """A tree of tokens, laid out as one row. A place is an index in it."""

    def __init__(self, weights: CausalLMWeights) -> None:
        self._weights = weights
        self._places: dict[tuple[int, int], int] = {}
        # The token that should follow a place, and whether the word that ends at one is stale.
        self.written: list[tuple[int, int]] = []
        self.marked: dict[int, float] = {}

    def add(self, lesson: Lesson) -> None:
        ends = [self._extend(-1, self._weights.encode([lesson.prompt], is_start=True)[0])]
        pieces = self._weights.encode(lesson.answer)
        for index, tokens in enumerate(pieces):
            place = ends[-1]
            for number, token in enumerate(tokens, 1):
                self.written.append((place, token))
                # Nothing is learnt from reading the very last.
                if (index + 1, number) != (len(pieces), len(tokens)):
                    place = self._extend(place, [token])
            ends.append(place)
            if index >= lesson.first_read and lesson.answer[index][-1].isalpha():
                self.marked[place] = 0.0
        for index, words in lesson.stale:
            place = ends[index]
            for tokens in self._weights.encode(words):
                place = self._extend(place, tokens)
                self.marked.setdefault(place, 1.0)
        for index, words, is_wrong in lesson.sentences:
            self.marked[self._extend(ends[index], [*chain(*self._weights.encode(words))])] = float(is_wrong)

    def _extend(self, place: int, tokens: Sequence[int]) -> int:
        for token in tokens:
            place = self._places.setdefault((place, token), len(self._places))
        return place

    def inputs(self) -> dict[str, Any]:
        sees = torch.eye(len(self._places), dtype=torch.bool)
        for (parent, _), place in self._places.items():
            if parent >= 0:
                sees[place] |= sees[parent]
        inputs = {
            "input_ids": torch.tensor([[token for _, token in self._places]]),
            "position_ids": sees.sum(1)[None] - 1,
            "attention_mask": sees[None, None],
        }
        return {name: tensor.to(self._weights.network.device) for name, tensor in inputs.items()}
