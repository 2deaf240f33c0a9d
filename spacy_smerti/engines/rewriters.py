"""The engine for each kind of rewriter, by the name of its model."""

from ..core.candidates import Engine
from .markers.rewriting import Rewriting

REWRITERS: dict[str, Engine] = {"mask_and_fill": Rewriting(), "ContentGRU": Rewriting()}
