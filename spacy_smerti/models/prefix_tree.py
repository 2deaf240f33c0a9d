"""Running a causal language model over many texts that start alike: a token is computed once for all that share it.

The tokens of all texts form a tree. New ones are packed into one row with no padding, and each attends to its
ancestors alone, whose keys and values are kept for as long as there is room.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy
import torch
from torch import Tensor
from transformers import AttentionInterface

from .adapters import Adapter, adapted
from .split_network import SplitNetwork

ATTENTION = "spacy_smerti_tree"
# Tokens that are kept: memory against computing one again.
CAPACITY = 5120
# New tokens in a pass, and those of them that share a call of attention.
PASS_TOKENS = {"cpu": 320, "cuda": 1024}
BLOCK_TOKENS = {"cpu": 48, "cuda": 1024}
# Tokens that go through the output layer together.
OUTPUT_TOKENS = 128

Ids = Sequence[int]


class Verdict(NamedTuple):
    """A token's log probability, and what the adapter's head made of the token before it."""

    log_prob: float
    odds: float | None


@dataclass(eq=False, slots=True)
class Node:
    token: int
    parent: Node | None
    # The places in the store of its ancestors, and its own last.
    path: tuple[int, ...]
    children: dict[int, Node] = field(default_factory=dict)
    # The log probabilities of the tokens that have been asked about after it.
    log_probs: dict[int, float] = field(default_factory=dict)
    odds: float | None = None


@dataclass
class Block:
    """A run of a pass's nodes, the places that any of them attends to, and which of them attends to which."""

    lines: slice
    seen: Tensor
    sees: Tensor
    _masks: dict[int, Tensor] = field(default_factory=dict)

    def mask(self, n_heads: int, precision: torch.dtype) -> Tensor:
        """For so many stacked heads. Every layer asks for the same."""
        if n_heads not in self._masks:
            self._masks[n_heads] = self.sees.to(precision).log().repeat(n_heads, 1)
        return self._masks[n_heads]


class PrefixTree:
    def __init__(self, network: Any, adapter: Adapter | None = None, *, can_pack: bool = True) -> None:
        self._adapter, self._capacity = adapter, CAPACITY
        self._network, self._can_pack, self.device = SplitNetwork(network), can_pack, network.device
        self._stores: dict[Any, Tensor] = {}
        self._clear()

    def _clear(self) -> None:
        self._root = Node(-1, None, ())
        self._free = list(reversed(range(self._capacity)))
        # Least recently used first. A node always stands before its ancestors, so the first is a leaf.
        self._idle: OrderedDict[Node, None] = OrderedDict()
        self._in_use: dict[Node, None] = {}

    @torch.inference_mode()
    def read(self, asked: Sequence[tuple[Ids, Ids]]) -> list[list[Verdict]]:
        """For each context and its continuation, the verdict on each token of the second."""
        found: list[list[Verdict]] = []
        for leaves in self._read([[*context, *continuation[:-1]] for context, continuation in asked]):
            steps = [
                list(zip(_lineage(leaf, len(continuation)), continuation, strict=True))
                for leaf, (_, continuation) in zip(leaves, asked[len(found) :], strict=False)
            ]
            wanted: dict[Node, set[int]] = {}
            for node, token in (step for own in steps for step in own if step[1] not in step[0].log_probs):
                # The tokens that do follow it are likely to be asked about next.
                wanted.setdefault(node, set(node.children)).add(token)
            for node, line in self._lines(list(wanted)):
                tokens = list(wanted[node])
                node.log_probs.update(zip(tokens, line[tokens].tolist(), strict=True))
            found += [[Verdict(node.log_probs[token], node.odds) for node, token in own] for own in steps]
        return found

    @torch.inference_mode()
    def likeliest(self, contexts: Sequence[Ids], count: int) -> list[dict[int, float]]:
        """The likeliest tokens after each context, in order, with their log probabilities."""
        found = []
        for node, line in (pair for leaves in self._read(contexts) for pair in self._lines(leaves)):
            best = line.topk(min(count, len(line)))
            found.append(dict(zip(best.indices.tolist(), best.values.tolist(), strict=True)))
            node.log_probs |= found[-1]
        return found

    def _lines(self, nodes: Sequence[Node]) -> Iterator[tuple[Node, Tensor]]:
        """Each node with the log probabilities of all that could follow it."""
        for start in range(0, len(nodes), OUTPUT_TOKENS):
            some = nodes[start : start + OUTPUT_TOKENS]
            states = self._stores["states"][[node.path[-1] for node in some]]
            yield from zip(some, self._network.log_probs(states), strict=True)

    def _read(self, rows: Sequence[Ids]) -> Iterator[list[Node]]:
        """The last node of each row, for as many rows at a time as there is room for."""
        done = 0
        while done < len(rows):
            new: list[Node] = []
            leaves: list[Node] = []
            try:
                while done < len(rows) and (not leaves or len(self._in_use) + len(rows[done]) <= self._capacity):
                    start = self._shared_start(leaves[-1], rows[done - 1], rows[done]) if leaves else self._root
                    leaves.append(self._insert(start, rows[done], new))
                    done += 1
                self._compute(new)
                self._release()
            except BaseException:
                self._clear()
                raise
            yield leaves

    def _shared_start(self, leaf: Node, its_row: Ids, row: Ids) -> Node:
        """Neighbouring rows differ only near their ends, so walking back is quicker than walking from the root."""
        while leaf.parent is not None and row[: len(leaf.path)] != its_row[: len(leaf.path)]:
            leaf = leaf.parent
        return leaf

    def _insert(self, node: Node, row: Ids, new: list[Node]) -> Node:
        for token in row[len(node.path) :]:
            if token not in node.children:
                node.children[token] = Node(
                    token, node, (*node.path, self._free.pop() if self._free else self._evict())
                )
                new.append(node.children[token])
            node = node.children[token]
            self._idle.pop(node, None)
            self._in_use[node] = None
        return node

    def _release(self) -> None:
        self._idle.update(dict.fromkeys(reversed(self._in_use)))
        self._in_use.clear()

    def _evict(self) -> int:
        node, _ = self._idle.popitem(last=False)
        assert node.parent is not None
        del node.parent.children[node.token]
        return node.path[-1]

    def _compute(self, nodes: Sequence[Node]) -> None:
        if not self._can_pack:
            for leaf in (node for node in nodes if not node.children):
                self._pass(_lineage(leaf, len(leaf.path)))
            return
        n_passes = -(-len(nodes) // PASS_TOKENS.get(self.device.type, PASS_TOKENS["cpu"]))
        for number in range(n_passes):
            self._pass(nodes[number * len(nodes) // n_passes : (number + 1) * len(nodes) // n_passes])

    def _pass(self, nodes: Sequence[Node]) -> None:
        places = self._tensor([node.path[-1] for node in nodes])
        inputs = {"input_ids": self._tensor([[node.token for node in nodes]])}
        if self._can_pack:
            inputs["position_ids"] = self._tensor([[len(node.path) - 1 for node in nodes]])
        reset = _PASS.set((self, places, list(self._blocks(nodes))))
        try:
            with adapted(self._adapter):
                states = self._network.states(**inputs)
        finally:
            _PASS.reset(reset)
        self._keep("states", places, states)
        if self._adapter:
            for node, odds in zip(nodes, self._adapter.stale_odds(states).tolist(), strict=True):
                node.odds = round(odds, 3)

    def _blocks(self, nodes: Sequence[Node]) -> Iterator[Block]:
        size = BLOCK_TOKENS.get(self.device.type, BLOCK_TOKENS["cpu"])
        for start in range(0, len(nodes), size):
            block = nodes[start : start + size]
            sees = numpy.zeros((len(block), self._capacity), dtype=bool)
            for line, node in enumerate(block):
                sees[line, node.path] = True
            seen = numpy.flatnonzero(sees.any(0))
            yield Block(slice(start, start + size), self._tensor(seen), self._tensor(sees[:, seen]))

    def _keep(self, name: Any, places: Tensor, values: Tensor) -> Tensor:
        if name not in self._stores:
            self._stores[name] = values.new_empty((self._capacity, *values.shape[1:]))
        self._stores[name][places] = values
        return self._stores[name]

    def _tensor(self, values: Any) -> Tensor:
        return torch.tensor(values, device=self.device)


def _lineage(leaf: Node, count: int) -> list[Node]:
    """The last so many nodes on the way to a leaf."""
    nodes = [leaf]
    while len(nodes) < count and (parent := nodes[-1].parent) is not None:
        nodes.append(parent)
    return nodes[:count][::-1]


_PASS: ContextVar[tuple[PrefixTree, Tensor, list[Block]]] = ContextVar("pass")


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    unused_mask: Any,
    scaling: float | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    if any(options.get(name) is not None for name in ("sliding_window", "softcap", "s_aux")):
        raise NotImplementedError("A short sample would not show that these are left out.")
    tree, places, blocks = _PASS.get()
    store = tree._keep(module, places, torch.stack([key[0], value[0]]).permute(2, 0, 1, 3).half())
    # A block's shape changes the order of its sums. In single precision that would now and then move a later
    # rounding to 8 bits, and make a text's result depend on its batch.
    precision = torch.float64 if query.device.type == "cpu" else query.dtype
    outputs = torch.empty_like(query)
    for block in blocks:
        keys, values = store.index_select(0, block.seen).to(precision).permute(1, 2, 0, 3)[:, None]
        # The heads that share keys are stacked, which makes for larger products.
        stacked = query[:, :, block.lines].to(precision).reshape(1, keys.shape[1], -1, query.shape[-1])
        mask = block.mask(query.shape[1] // keys.shape[1], precision)
        attended = torch.nn.functional.scaled_dot_product_attention(stacked, keys, values, mask, scale=scaling)
        outputs[:, :, block.lines] = attended.reshape(1, query.shape[1], -1, query.shape[-1])
    return outputs.transpose(1, 2), None


AttentionInterface.register(ATTENTION, _attend)
