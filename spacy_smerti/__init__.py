"""Semantic text exchange for spaCy. Pipelines need no import: `nlp.add_pipe("smerti")` finds the plugin."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .edits import Edit
from .errors import SmertiError

if TYPE_CHECKING:
    from .extensions import register_extensions
    from .results import Exchange
    from .review.display import render
    from .rewrites import Rewrite

__all__ = ["Edit", "Exchange", "Rewrite", "SmertiError", "register_extensions", "render"]

# These import spaCy, which `smerti --help` shouldn't wait for.
_MODULES = {
    "Exchange": ".results",
    "Rewrite": ".rewrites",
    "register_extensions": ".extensions",
    "render": ".review.display",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
