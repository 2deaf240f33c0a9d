"""Which engine, judge and models a component uses: those that its config names, or else its preset's."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from thinc.api import Model

from ..core.candidates import Engine, Judge, Models
from ..core.settings import Settings

# These blocks are large, so they are saved only where the settings use them.
CAUSAL_BLOCKS = ("writer", "judge")


class Plan(NamedTuple):
    engine: Engine
    judge: Judge | None
    models: Models

    @property
    def needs(self) -> tuple[str, ...]:
        return (*self.engine.needs, *(self.judge.needs if self.judge else ()))


class Planner(Protocol):
    def __call__(self, settings: Settings, models: Models, predates_judge: bool) -> Plan:
        """`predates_judge` is true of a pipeline that was saved in format 1, and so holds no causal LM."""


@dataclass(frozen=True)
class ExchangePlanner:
    steps: tuple[str, ...]
    engine: Engine | None = None
    # A judge of the user's own, or the model for ours to read with.
    judge: Any = None

    def __call__(self, settings: Settings, models: Models, predates_judge: bool) -> Plan:
        from ..engines.presets import PRESETS
        from ..judges.keeping import KeepingJudge
        from ..judges.swapping import SwapJudge

        blocks = [name for name in CAUSAL_BLOCKS if name in models]
        is_named = any(models[name].source for name in blocks)
        preset = PRESETS[
            "fast" if predates_judge and settings.preset == "default" and not is_named else settings.preset
        ]
        is_judged = "fill" in self.steps and (settings.min_score > 0 or (preset.is_judged and not self.engine))
        ours = SwapJudge(KeepingJudge()) if is_judged else None
        judge = ours if isinstance(self.judge, Model | None) else self.judge
        chosen = {name: models[name].or_else(preset.causal_lm) for name in blocks}
        return Plan(self.engine or preset.engine(self.steps, is_scored=is_judged), judge, {**models, **chosen})


@dataclass(frozen=True)
class RewritePlanner:
    engine: Engine | None = None
    judge: Judge | None = None

    def __call__(self, settings: Settings, models: Models, predates_judge: bool) -> Plan:
        from ..engines.rewriters import REWRITERS

        return Plan(self.engine or REWRITERS[models["model"].name], self.judge, models)


def plan_baseline(settings: Settings, models: Models, predates_judge: bool) -> Plan:
    return Plan(models["fitted"], None, models)
