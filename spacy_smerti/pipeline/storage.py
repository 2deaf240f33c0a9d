"""Saving a component's models. Settings stay in the config, so that `spacy.load(config=...)` can override them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import srsly
from thinc.api import Model

from ..core.errors import SmertiError
from ..core.settings import Settings

FORMAT = 2
MANIFEST = "smerti.json"
# The settings that hold a user's own words.
TYPED = ("entity", "target", "protect")


def to_disk(folder: Path, models: dict[str, Model], settings: Settings) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    places = _places(models)
    for name in set(places.values()):
        models[name].to_disk(folder / name)
    typed = {name: getattr(settings, name) for name in TYPED}
    srsly.write_json(folder / MANIFEST, {"format": FORMAT, "models": places, "as_typed": typed})


def from_disk(folder: Path, models: dict[str, Model], settings: Settings) -> Settings:
    try:
        manifest: Any = srsly.read_json(folder / MANIFEST)
    except ValueError as error:
        raise SmertiError(f"{folder / MANIFEST} is missing or damaged. Copy or save the pipeline again.") from error
    _check_format(manifest)
    for name in models.keys() & manifest["models"].keys():
        models[name].from_disk(folder / manifest["models"][name])
    # spaCy doubles each "$" of a config string when it saves one, and doesn't undo that on loading.
    typed = manifest["as_typed"]
    return replace(settings, **{k: v for k, v in typed.items() if _undoubled(v) == _undoubled(getattr(settings, k))})


def to_bytes(models: dict[str, Model]) -> bytes:
    places = _places(models)
    data = {name: models[name].to_bytes() for name in sorted(set(places.values()))}
    return srsly.msgpack_dumps({"format": FORMAT, "models": places, "data": data})


def from_bytes(data: bytes, models: dict[str, Model]) -> None:
    manifest: Any = srsly.msgpack_loads(data)
    _check_format(manifest)
    for name in models.keys() & manifest["models"].keys():
        models[name].from_bytes(manifest["data"][manifest["models"][name]])


def _places(models: dict[str, Model]) -> dict[str, str]:
    """Where each model is stored: two that share their weights are stored once."""
    first_with: dict[int, str] = {}
    return {name: first_with.setdefault(id(getattr(model, "weights", model)), name) for name, model in models.items()}


def _check_format(manifest: dict[str, Any]) -> None:
    if manifest["format"] > FORMAT:
        raise SmertiError(
            f"This component was saved in format {manifest['format']}, and this version reads up to {FORMAT}. "
            "Upgrade spacy-smerti."
        )


def _undoubled(value: object) -> str:
    return re.sub(r"\$+", "$", srsly.json_dumps(value, sort_keys=True))
