"""Similarity by a language model's own word vectors. They tell things of one sort from things merely related."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import torch

from .masked_lm_weights import MaskedLMWeights

_CENTRES: WeakKeyDictionary[MaskedLMWeights, torch.Tensor] = WeakKeyDictionary()


def likeness(weights: MaskedLMWeights, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """The cosine of each pair of words. A word of several subwords takes their mean."""
    if not pairs:
        return []
    table = weights.network.get_input_embeddings().weight.detach()
    if weights not in _CENTRES:
        _CENTRES[weights] = table[weights.spaced_ids[::8].to(table.device)].mean(0)
    words = {word: row for row, word in enumerate(dict.fromkeys(word for pair in pairs for word in pair))}
    subwords = weights.encode([f" {word}" for word in words])
    ids = torch.tensor([index for ids in subwords for index in ids], device=table.device, dtype=torch.long)
    starts = torch.tensor([0, *map(len, subwords[:-1])], device=table.device).cumsum(0)
    vectors = torch.nn.functional.normalize(torch.nn.functional.embedding_bag(ids, table, starts) - _CENTRES[weights])
    firsts, seconds = ([words[pair[side]] for pair in pairs] for side in (0, 1))
    return (vectors[firsts] * vectors[seconds]).sum(1).tolist()
