"""Semantic text exchange for spaCy. Pipelines need no import: `nlp.add_pipe("smerti")` finds the plugin."""

from .edits import Edit
from .errors import SmertiError
from .extensions import register_extensions
from .results import Exchange
from .review import render

__all__ = ["Edit", "Exchange", "SmertiError", "register_extensions", "render"]
