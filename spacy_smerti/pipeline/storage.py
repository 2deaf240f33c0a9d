"""Saving a component's models. Settings stay in the config, so that `spacy.load(config=...)` can override them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import srsly
from thinc.api import Model

from ..core.errors import SmertiError
from ..core.settings import Settings

FORMAT = 3
MANIFEST, ADAPTER = "smerti.json", ".adapter.safetensors"
# The settings that hold a user's own words.
TYPED = ("entity", "target", "protect", "glossary", "aspect")


class Saved:
    def __init__(self, manifest: Any, folder: Path | None = None) -> None:
        if manifest["format"] > FORMAT:
            raise SmertiError(
                f"This component was saved in format {manifest['format']}, and this version reads up to {FORMAT}. "
                "Upgrade spacy-smerti."
            )
        self.manifest, self._folder = manifest, folder

    def as_typed(self, settings: Settings) -> Settings:
        """spaCy doubles each "$" of a config string when it saves one, and doesn't undo that on loading."""
        typed = self.manifest.get("as_typed", {})
        return replace(
            settings, **{k: v for k, v in typed.items() if _undoubled(v) == _undoubled(getattr(settings, k))}
        )

    def load_into(self, models: dict[str, Any]) -> None:
        """A causal LM is never trained, so one that the config now names otherwise is not the one that was saved."""
        places, sources = self.manifest["models"], self.manifest.get("sources", {})
        loaded: dict[tuple[type, str], Any] = {}
        for name, model in models.items():
            if name not in places or _undoubled(sources.get(name)) != _undoubled(getattr(model, "source", None)):
                continue
            self._restore_marks(name, model)
            if self._folder:
                model.from_disk(self._folder / places[name])
            elif name in sources and (twin := loaded.setdefault((type(model), places[name]), model)) is not model:
                model.shims[0] = model.shim = twin.shim
            else:
                model.from_bytes(self.manifest["data"][places[name]])

    def _restore_marks(self, name: str, model: Any) -> None:
        """Format 2 doesn't say whether an infiller was trained, so it is taken to be."""
        if getattr(model, "is_stock", False):
            model.is_stock = name in self.manifest.get("stock", ())
        source = self.manifest.get("adapters", {}).get(name)
        if source and _undoubled(source) == _undoubled(model.adapter_source):
            from ..models.adapters import adapter_from_bytes

            file = f"{name}{ADAPTER}"
            model.own_adapter = adapter_from_bytes(
                (self._folder / file).read_bytes() if self._folder else self.manifest["data"][file]
            )


def to_disk(folder: Path, models: dict[str, Model], settings: Settings) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    manifest = _manifest(models)
    for name in set(manifest["models"].values()):
        models[name].to_disk(folder / name)
    for name, adapter in _adapters(models).items():
        (folder / f"{name}{ADAPTER}").write_bytes(adapter.to_bytes())
    srsly.write_json(folder / MANIFEST, {**manifest, "as_typed": {name: getattr(settings, name) for name in TYPED}})


def from_disk(folder: Path) -> Saved:
    try:
        manifest = srsly.read_json(folder / MANIFEST)
    except ValueError as error:
        raise SmertiError(f"{folder / MANIFEST} is missing or damaged. Copy or save the pipeline again.") from error
    return Saved(manifest, folder)


def to_bytes(models: dict[str, Model]) -> bytes:
    manifest = _manifest(models)
    data = {name: models[name].to_bytes() for name in sorted(set(manifest["models"].values()))}
    data |= {f"{name}{ADAPTER}": adapter.to_bytes() for name, adapter in _adapters(models).items()}
    return srsly.msgpack_dumps({**manifest, "data": data})


def from_bytes(data: bytes) -> Saved:
    return Saved(srsly.msgpack_loads(data))


def _manifest(models: dict[str, Any]) -> dict[str, Any]:
    sources = {name: model.source for name, model in models.items() if hasattr(model, "source")}
    stock = [name for name, model in models.items() if getattr(model, "is_stock", False)]
    adapters = {name: models[name].adapter_source for name in _adapters(models)}
    return {"format": FORMAT, "models": _places(models), "sources": sources, "stock": stock, "adapters": adapters}


def _adapters(models: dict[str, Any]) -> dict[str, Any]:
    """Those that the config names. The shipped ones come with the package, as their scores' coefficients do."""
    return {name: model.own_adapter for name, model in models.items() if getattr(model, "adapter_source", None)}


def _places(models: dict[str, Model]) -> dict[str, str]:
    """Where each model is stored: two that share their weights are stored once."""
    first_with: dict[int, str] = {}
    return {name: first_with.setdefault(id(getattr(model, "weights", model)), name) for name, model in models.items()}


def _undoubled(value: object) -> str:
    return re.sub(r"\$+", "$", srsly.json_dumps(value, sort_keys=True))
