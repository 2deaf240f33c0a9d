"""Judging a rewrite as a whole, and falling back to fewer edits where it fails."""

from ....english.words import lexicon
from ..draft import Draft

# The fluency, in nats for each word of a passage, that its fills may cost together: adaptation against word salad.
MAX_LOSS_PER_WORD = 0.05


def keep_best_fills(draft: Draft) -> None:
    """Rank each passage with all its fills, then with one fewer at a time, and keep the best version that passes."""
    polarity = lexicon.polarity
    for gaps in draft.clusters():
        filled = sorted((gap for gap in gaps if gap.fill), key=lambda gap: gap.worth, reverse=True)
        fills = [gap.fill for gap in filled]
        versions = []
        for count in range(len(filled) + 1):
            for index, (gap, fill) in enumerate(zip(filled, fills, strict=True)):
                gap.fill = fill if index < count else None
            versions.append(draft.passage(gaps))
        feeling, allowance = polarity(versions[0]) if filled else 0, MAX_LOSS_PER_WORD * len(versions[0].split())
        for count in range(len(filled), 0, -1):
            loss = -sum(fill.fluency for fill in fills[:count] if fill)
            if loss <= allowance and polarity(versions[count]) == feeling:
                break
            filled[count - 1].fill = None
