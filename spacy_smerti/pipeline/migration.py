"""A component from an earlier format is changed once, as it loads. So is its config, so that saving keeps that."""

from dataclasses import replace
from typing import Any

from ..models.architectures import build_causal_lm
from .defaults import SMALL_LM
from .plans import CAUSAL_BLOCKS, is_named


def migrate(pipe: Any, manifest: dict[str, Any]) -> None:
    config = pipe.nlp.get_pipe_config(pipe.name) if pipe.name in pipe.nlp.component_names else {}
    # Format 2 marks a component that it had read from format 1.
    if manifest["format"] == 1 or manifest.get("predates_judge"):
        _default_was_fast(pipe, config)
    elif manifest["format"] == 2 and "writer" in pipe.models:
        _held_model_edits(pipe, config, manifest)


def _default_was_fast(pipe: Any, config: dict[str, Any]) -> None:
    """Format 1 holds no causal LM."""
    has_named = any(is_named(pipe.models[name]) for name in CAUSAL_BLOCKS if name in pipe.models)
    if "preset" in pipe.setting_names and pipe.settings.preset == "default" and not has_named:
        pipe.settings, config["preset"] = replace(pipe.settings, preset="fast"), "fast"


def _held_model_edits(pipe: Any, config: dict[str, Any], manifest: dict[str, Any]) -> None:
    """In format 2 an exchange's first two steps hold only a judge, and `best` holds only the larger model."""
    places, sources = manifest["models"], manifest["sources"]
    if "writer" not in places and "judge" in places:
        places["writer"], sources["writer"] = places["judge"], sources["judge"]
    if not is_named(pipe.models["writer"]) and (held := sources.get("writer", SMALL_LM)) != SMALL_LM:
        pipe.models["writer"] = build_causal_lm(held)
        config["writer"] = {**config.get("writer", {}), "name": held}
