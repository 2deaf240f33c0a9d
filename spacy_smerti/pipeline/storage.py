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


class Saved:
    def __init__(self, manifest: Any, folder: Path | None = None) -> None:
        if manifest["format"] > FORMAT:
            raise SmertiError(
                f"This component was saved in format {manifest['format']}, and this version reads up to {FORMAT}. "
                "Upgrade spacy-smerti."
            )
        self._manifest, self._folder = manifest, folder
        self.predates_judge: bool = manifest.get("predates_judge", True)

    def as_typed(self, settings: Settings) -> Settings:
        """spaCy doubles each "$" of a config string when it saves one, and doesn't undo that on loading."""
        typed = self._manifest.get("as_typed", {})
        return replace(
            settings, **{k: v for k, v in typed.items() if _undoubled(v) == _undoubled(getattr(settings, k))}
        )

    def load_into(self, models: dict[str, Any]) -> None:
        """A causal LM is never trained, so one that the config now names otherwise is not the one that was saved."""
        places, sources = self._manifest["models"], self._manifest.get("sources", {})
        loaded: dict[tuple[type, str], Any] = {}
        for name, model in models.items():
            if name not in places or _undoubled(sources.get(name)) != _undoubled(getattr(model, "source", None)):
                continue
            if self._folder:
                model.from_disk(self._folder / places[name])
            elif name in sources and (twin := loaded.setdefault((type(model), places[name]), model)) is not model:
                model.shims[0] = model.shim = twin.shim
            else:
                model.from_bytes(self._manifest["data"][places[name]])


def to_disk(folder: Path, models: dict[str, Model], settings: Settings, predates_judge: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    manifest = _manifest(models, predates_judge)
    for name in set(manifest["models"].values()):
        models[name].to_disk(folder / name)
    srsly.write_json(folder / MANIFEST, {**manifest, "as_typed": {name: getattr(settings, name) for name in TYPED}})


def from_disk(folder: Path) -> Saved:
    try:
        manifest = srsly.read_json(folder / MANIFEST)
    except ValueError as error:
        raise SmertiError(f"{folder / MANIFEST} is missing or damaged. Copy or save the pipeline again.") from error
    return Saved(manifest, folder)


def to_bytes(models: dict[str, Model], predates_judge: bool) -> bytes:
    manifest = _manifest(models, predates_judge)
    data = {name: models[name].to_bytes() for name in sorted(set(manifest["models"].values()))}
    return srsly.msgpack_dumps({**manifest, "data": data})


def from_bytes(data: bytes) -> Saved:
    return Saved(srsly.msgpack_loads(data))


def _manifest(models: dict[str, Any], predates_judge: bool) -> dict[str, Any]:
    sources = {name: model.source for name, model in models.items() if hasattr(model, "source")}
    return {"format": FORMAT, "models": _places(models), "sources": sources, "predates_judge": predates_judge}


def _places(models: dict[str, Model]) -> dict[str, str]:
    """Where each model is stored: two that share their weights are stored once."""
    first_with: dict[int, str] = {}
    return {name: first_with.setdefault(id(getattr(model, "weights", model)), name) for name, model in models.items()}


def _undoubled(value: object) -> str:
    return re.sub(r"\$+", "$", srsly.json_dumps(value, sort_keys=True))
