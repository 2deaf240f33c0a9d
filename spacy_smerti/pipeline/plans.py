"""Which engine, judge and models a component uses: those that its config names, or else its preset's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from thinc.api import Model

from ..core.candidates import Engine, Judge, Models
from ..core.errors import SmertiError
from ..core.servers import ServerSettings
from ..core.settings import REWRITE_PRESETS, Settings
from ..models.architectures import build_causal_lm
from .defaults import LARGE_LM, SMALL_LM

# These blocks are large, so they are saved only where the settings use them.
CAUSAL_BLOCKS = ("writer", "judge")


class Plan(NamedTuple):
    engine: Engine
    judge: Judge | None
    models: Models
    # Whether the engine can be asked to flip one aspect.
    takes_aspect: bool = False

    @property
    def needs(self) -> tuple[str, ...]:
        return (*self.engine.needs, *(self.judge.needs if self.judge else ()))

    @property
    def server(self) -> ServerSettings | None:
        """The one that gets the texts, if any does."""
        return server_of(self.models) if "writer" in self.needs else None


Planner = Callable[[Settings, Models], Plan]


@dataclass(frozen=True)
class ExchangePlanner:
    steps: tuple[str, ...]
    engine: Engine | None = None
    # A judge of the user's own, or the model for ours to read with.
    judge: Any = None

    def __call__(self, settings: Settings, models: Models) -> Plan:
        from ..tasks.exchange.score import EditorScore
        from ..tasks.swaps.swap_score import SwapJudge
        from .presets import WITHOUT_WRITER, by_editor, through_server

        has_writer, is_best = settings.preset not in WITHOUT_WRITER, settings.preset == "best"
        # The editor is the writer, unless that is unused or on a server.
        block = "writer" if has_writer and not server_of(models) else "judge"
        if block == "writer":
            is_own_infiller = not getattr(models.get("model"), "is_stock", False)
            judge_block = "judge" if is_best or is_named(models["judge"]) else "writer"
            preset = by_editor(settings, asks_infiller=is_own_infiller, judge_block=judge_block)
        else:
            preset = WITHOUT_WRITER.get(settings.preset) or through_server(settings)
        is_scored = "fill" in self.steps and (bool(settings.min_score) or (has_writer and not self.engine))
        ours = SwapJudge(EditorScore(block)) if is_scored else None
        judge = ours if isinstance(self.judge, Model | None) else self.judge
        doubts_block = "judge" if is_named(models["judge"]) else block
        engine = self.engine or preset.engine(self.steps, doubts_block if has_writer or is_scored else None)
        defaults = {"writer": SMALL_LM, "judge": LARGE_LM if is_best and block == "writer" else SMALL_LM}
        return Plan(engine, judge, _with_causal_lms(models, defaults))


@dataclass(frozen=True)
class RewritePlanner:
    engine: Engine | None = None
    # As for an exchange.
    judge: Any = None

    def __call__(self, settings: Settings, models: Models) -> Plan:
        from ..tasks.sentiment.by_editor.flip_engine import FlipEngine
        from ..tasks.sentiment.by_editor.flip_score import FlipJudge
        from ..tasks.sentiment.by_editor.wordings import Readers
        from ..tasks.sentiment.server_rewrites import ServerRewrites
        from ..tasks.sentiment.target_score import TargetJudge
        from .rewriters import REWRITERS

        if settings.preset not in REWRITE_PRESETS:
            raise SmertiError(
                f"The preset {settings.preset!r} is for exchanges. Choose one of: {', '.join(REWRITE_PRESETS)}."
            )
        model, has_writer = models["model"], settings.preset != "fast"
        is_sentiment = model.name == "mask_and_fill" and model.may_be_sentiment
        is_judged = bool(settings.min_score) or (has_writer and not self.engine)
        # As in an exchange, the editor is the writer, unless that is unused or on a server.
        block = "writer" if has_writer and not server_of(models) and not self.engine else "judge"
        has_judge = block == "judge" or settings.preset == "best" or is_named(models["judge"])
        readers = Readers(block, "judge" if has_judge else "writer")
        ours = (FlipJudge(readers) if is_sentiment else TargetJudge()) if is_judged else None
        judge = ours if isinstance(self.judge, Model | None) else self.judge
        engine = REWRITERS[model.name]
        if has_writer and (server_of(models) or is_sentiment):
            engine = ServerRewrites() if server_of(models) else FlipEngine(readers)
        defaults = {
            "writer": SMALL_LM,
            "judge": LARGE_LM if settings.preset == "best" and block == "writer" else SMALL_LM,
        }
        takes_aspect = bool(self.engine) or (has_writer and is_sentiment)
        return Plan(self.engine or engine, judge, _with_causal_lms(models, defaults), takes_aspect)


def is_named(model: Any) -> bool:
    """Whether the config, and not the preset, says which causal LM a block is."""
    return bool(model.source or getattr(model, "adapter_source", None))


def server_of(models: Models) -> ServerSettings | None:
    return getattr(models.get("writer"), "server", None)


def _with_causal_lms(models: Models, defaults: dict[str, str]) -> Models:
    return {**models, **{name: models[name].or_else(defaults[name]) for name in CAUSAL_BLOCKS}}


def reader_of(judge: Any) -> Model:
    """The engines read with a causal LM even where a judge of the user's own gives the scores."""
    if hasattr(judge, "server"):
        raise SmertiError("A chat server can be the writer, but not the judge. Give the judge a CausalLM.v1.")
    return judge if isinstance(judge, Model) else build_causal_lm()


def plan_baseline(settings: Settings, models: Models) -> Plan:
    return Plan(models["fitted"], None, models)
