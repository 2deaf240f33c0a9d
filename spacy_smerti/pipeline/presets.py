"""The engines that each preset of an exchange stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.candidates import Engine
from ..papers.smerti_method import FirstGuess, MostSimilar, OverThreshold
from ..tasks.exchange.cascade.choosing import BestReadSlot
from ..tasks.exchange.cascade.filling import WrittenFills
from ..tasks.exchange.cascade.masking import StaleWords
from ..tasks.exchange.fast.closest_slot import ClosestSlot
from ..tasks.exchange.fast.related_words import RelatedWords
from ..tasks.exchange.fast.steered_fills import SteeredFills
from ..tasks.exchange.server_fills import MASKED_FROM, ServerFills
from ..tasks.steps import Steps
from ..tasks.swaps.named import NamedSwaps
from ..tasks.swaps.sparing import SparingPeople


class Preset(NamedTuple):
    choose: Engine
    mask: Engine
    fill: Engine
    # Whether every result gets a score. Otherwise only `min_score` asks for one.
    is_judged: bool = False
    # The writer and the judge, where the config names none.
    causal_lm: str = "HuggingFaceTB/SmolLM2-360M-Instruct"

    def engine(self, steps: Sequence[str], *, is_scored: bool = False) -> Engine:
        whole = self._replace(choose=NamedSwaps(self.choose, asks_judge=self.is_judged or is_scored))
        return Steps([getattr(whole, step) for step in steps])

    def through_server(self) -> "Preset":
        """For a writer on a chat server. A preset that has no use for a writer stays as it is."""
        if "writer" not in self.fill.needs:
            return self
        return self._replace(mask=SparingPeople(StaleWords(MASKED_FROM)), fill=ServerFills())


_DEFAULT = Preset(BestReadSlot(), SparingPeople(StaleWords()), WrittenFills(), is_judged=True)
PRESETS = {
    "default": _DEFAULT,
    "best": _DEFAULT._replace(causal_lm="HuggingFaceTB/SmolLM2-1.7B-Instruct"),
    "fast": Preset(ClosestSlot(), SparingPeople(RelatedWords()), SteeredFills()),
    "paper": Preset(MostSimilar(), OverThreshold(), FirstGuess()),
}
