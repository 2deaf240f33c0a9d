"""Batches of similar length, so that little time goes on padding."""

from collections.abc import Iterator, Sequence

import torch

# Subwords in a batch: more is faster on a GPU, and fewer holds less memory and stays in a CPU's cache.
BATCH_SUBWORDS = {"cpu": 768, "cuda": 16384}
# The most that a batch's longest row may exceed its shortest by, as a ratio: padding against batch size.
MAX_SPREAD = 1.25


def padded_batches(
    rows: Sequence[Sequence[int]], padding: int, device: torch.device
) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
    """Yield the indices of some rows, their ids and their attention mask."""
    budget = BATCH_SUBWORDS.get(device.type, BATCH_SUBWORDS["cpu"])
    batches: list[list[int]] = []
    for index in sorted(range(len(rows)), key=lambda index: len(rows[index])):
        width = len(rows[index])
        if not batches or width * (len(batches[-1]) + 1) > budget or width > MAX_SPREAD * len(rows[batches[-1][0]]) + 1:
            batches.append([])
        batches[-1].append(index)
    for batch in batches:
        width = len(rows[batch[-1]])
        ids = torch.tensor([[*rows[index], *[padding] * (width - len(rows[index]))] for index in batch], device=device)
        lengths = torch.tensor([len(rows[index]) for index in batch], device=device)
        yield batch, ids, (torch.arange(width, device=device) < lengths[:, None]).long()
