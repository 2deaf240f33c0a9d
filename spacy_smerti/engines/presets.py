"""The engines that each preset of an exchange stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.candidates import Engine
from .causal_lm.choosing import BestReadSlot
from .causal_lm.filling import WrittenFills
from .causal_lm.masking import StaleWords
from .chat.filling import MASKED_FROM, ServerFills
from .masked_lm.choosing import ClosestSlot
from .masked_lm.filling import SteeredFills
from .masked_lm.masking import RelatedWords
from .paper import FirstGuess, MostSimilar, OverThreshold
from .steps import Steps
from .swaps.choosing import NamedSwaps
from .swaps.sparing import SparingPeople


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
