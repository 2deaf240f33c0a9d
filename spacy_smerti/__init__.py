"""Semantic text exchange for spaCy. Pipelines need no import: `nlp.add_pipe("smerti")` finds the plugin."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.candidates import Candidate
from .core.edits import Edit
from .core.errors import SmertiError
from .core.swaps import Swap

if TYPE_CHECKING:
    from .core.extensions import register_extensions
    from .core.results import Exchange, Rewrite
    from .jobs.in_memory import replace, rewrite
    from .review.display import render

__all__ = [
    "Candidate",
    "Edit",
    "Exchange",
    "Rewrite",
    "SmertiError",
    "Swap",
    "register_extensions",
    "render",
    "replace",
    "rewrite",
]

# These import spaCy, which `smerti --help` shouldn't wait for.
_MODULES = {
    "Exchange": ".core.results",
    "Rewrite": ".core.results",
    "register_extensions": ".core.extensions",
    "render": ".review.display",
    "replace": ".jobs.in_memory",
    "rewrite": ".jobs.in_memory",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
