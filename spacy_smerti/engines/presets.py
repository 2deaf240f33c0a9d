"""The engines that each preset of an exchange stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.candidates import Engine
from .masked_lm.choosing import Chooser
from .masked_lm.filling import Filler
from .masked_lm.masking import Masker
from .paper import FirstGuess, MostSimilar, OverThreshold
from .steps import Steps


class Preset(NamedTuple):
    choose: Engine
    mask: Engine
    fill: Engine

    def engine(self, steps: Sequence[str]) -> Engine:
        return Steps([getattr(self, step) for step in steps])


PRESETS = {
    "default": Preset(Chooser(is_thorough=True), Masker(), Filler(is_thorough=True)),
    "fast": Preset(Chooser(), Masker(), Filler()),
    "paper": Preset(MostSimilar(), OverThreshold(), FirstGuess()),
}
