"""Which engine, judge and models a component uses: those that its config names, or else its preset's."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from thinc.api import Model

from ..core.candidates import Engine, Judge, Models
from ..core.errors import SmertiError
from ..core.servers import ServerSettings
from ..core.settings import REWRITE_PRESETS, Settings
from ..models.architectures import build_causal_lm

# These blocks are large, so they are saved only where the settings use them.
CAUSAL_BLOCKS = ("writer", "judge")


class Plan(NamedTuple):
    engine: Engine
    judge: Judge | None
    models: Models

    @property
    def needs(self) -> tuple[str, ...]:
        return (*self.engine.needs, *(self.judge.needs if self.judge else ()))

    @property
    def server(self) -> ServerSettings | None:
        """The one that gets the texts, if any does."""
        return server_of(self.models) if "writer" in self.needs else None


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
        from ..tasks.exchange.cascade.keeping import KeepingJudge
        from ..tasks.swaps.swap_score import SwapJudge
        from .presets import PRESETS

        preset = PRESETS[_preset_name(settings, models, predates_judge)]
        preset = preset.through_server() if server_of(models) else preset
        is_judged = "fill" in self.steps and (bool(settings.min_score) or (preset.is_judged and not self.engine))
        ours = SwapJudge(KeepingJudge()) if is_judged else None
        judge = ours if isinstance(self.judge, Model | None) else self.judge
        engine = self.engine or preset.engine(self.steps, is_scored=is_judged)
        return Plan(engine, judge, _with_causal_lm(models, preset.causal_lm))


@dataclass(frozen=True)
class RewritePlanner:
    engine: Engine | None = None
    # As for an exchange.
    judge: Any = None

    def __call__(self, settings: Settings, models: Models, predates_judge: bool) -> Plan:
        from ..tasks.sentiment.by_clause.clause_engine import ClauseEngine
        from ..tasks.sentiment.by_clause.flips import FlipJudge
        from ..tasks.sentiment.server_rewrites import ServerRewrites
        from ..tasks.sentiment.target_score import TargetJudge
        from .presets import PRESETS
        from .rewriters import REWRITERS

        if settings.preset not in REWRITE_PRESETS:
            raise SmertiError(
                f"The preset {settings.preset!r} is for exchanges. Choose one of: {', '.join(REWRITE_PRESETS)}."
            )
        preset = PRESETS[_preset_name(settings, models, predates_judge)]
        model = models["model"]
        is_sentiment = model.name == "mask_and_fill" and model.may_be_sentiment
        is_judged = bool(settings.min_score) or (preset.is_judged and not self.engine)
        ours = (FlipJudge() if is_sentiment else TargetJudge()) if is_judged else None
        judge = ours if isinstance(self.judge, Model | None) else self.judge
        engine = REWRITERS[model.name]
        if preset.is_judged and (server_of(models) or is_sentiment):
            engine = ServerRewrites() if server_of(models) else ClauseEngine()
        return Plan(self.engine or engine, judge, _with_causal_lm(models, preset.causal_lm))


def _preset_name(settings: Settings, models: Models, predates_judge: bool) -> str:
    is_named = any(models[name].source for name in CAUSAL_BLOCKS if name in models)
    return "fast" if predates_judge and settings.preset == "default" and not is_named else settings.preset


def server_of(models: Models) -> ServerSettings | None:
    return getattr(models.get("writer"), "server", None)


def _with_causal_lm(models: Models, default: str) -> Models:
    return {**models, **{name: models[name].or_else(default) for name in CAUSAL_BLOCKS if name in models}}


def reader_of(judge: Any) -> Model:
    """The engines read with a causal LM even where a judge of the user's own gives the scores."""
    if hasattr(judge, "server"):
        raise SmertiError("A chat server can be the writer, but not the judge. Give the judge a CausalLM.v1.")
    return judge if isinstance(judge, Model) else build_causal_lm()


def plan_baseline(settings: Settings, models: Models, predates_judge: bool) -> Plan:
    return Plan(models["fitted"], None, models)
