"""Which engine and judge a component uses: those that its config names, or else its preset's or its model's."""

from dataclasses import dataclass
from typing import Any

from ..core.candidates import Engine, Judge
from ..core.settings import Settings


@dataclass(frozen=True)
class ExchangePlan:
    steps: tuple[str, ...]
    engine: Engine | None = None
    judge: Judge | None = None

    def __call__(self, settings: Settings) -> tuple[Engine, Judge | None]:
        from ..engines.presets import PRESETS

        return self.engine or PRESETS[settings.preset].engine(self.steps), self.judge


@dataclass(frozen=True)
class RewritePlan:
    model: Any
    engine: Engine | None = None
    judge: Judge | None = None

    def __call__(self, settings: Settings) -> tuple[Engine, Judge | None]:
        from ..engines.rewriters import REWRITERS

        return self.engine or REWRITERS[self.model.name], self.judge


@dataclass(frozen=True)
class FixedPlan:
    engine: Engine

    def __call__(self, settings: Settings) -> tuple[Engine, None]:
        return self.engine, None
