"""The engines that each preset of an exchange stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.candidates import Engine
from ..core.settings import Settings
from ..papers.smerti_method import FirstGuess, MostSimilar, OverThreshold
from ..tasks.exchange.choose import EditorChoice
from ..tasks.exchange.fast.closest_slot import ClosestSlot
from ..tasks.exchange.fast.related_words import RelatedWords
from ..tasks.exchange.fast.steered_fills import SteeredFills
from ..tasks.exchange.fill import EditorFills
from ..tasks.exchange.fluency import AsTyped
from ..tasks.exchange.mask import EditorMasks
from ..tasks.exchange.server_fills import MASKED_FROM, ServerFills
from ..tasks.steps import Steps
from ..tasks.swaps.named import NamedSwaps
from ..tasks.swaps.sparing import SparingPeople


class Preset(NamedTuple):
    choose: Engine
    mask: Engine
    fill: Engine
    # What has the last word in step one, whoever chose the old words.
    checks: Sequence[Engine] = ()

    def engine(self, steps: Sequence[str], doubts_block: str | None) -> Engine:
        """`doubts_block` holds the model that settles the doubts of a swap, if any does."""
        whole = self._replace(choose=Steps([NamedSwaps(self.choose, doubts_block), *self.checks]))
        return Steps([getattr(whole, step) for step in steps])


def by_editor(settings: Settings, *, asks_infiller: bool, judge_block: str) -> Preset:
    masks = EditorMasks("writer", has_threshold=settings.similarity_threshold is not None)
    fills = EditorFills(judge_block, asks_infiller=asks_infiller)
    return Preset(EditorChoice("writer"), SparingPeople(masks, "writer"), fills, [AsTyped("writer")])


def through_server(settings: Settings) -> Preset:
    masks = EditorMasks("judge", MASKED_FROM, has_threshold=settings.similarity_threshold is not None)
    return Preset(EditorChoice("judge"), SparingPeople(masks, "judge"), ServerFills(), [AsTyped("judge")])


WITHOUT_WRITER = {
    "fast": Preset(ClosestSlot(), SparingPeople(RelatedWords()), SteeredFills()),
    "paper": Preset(MostSimilar(), OverThreshold(), FirstGuess()),
}
