"""The engine for each kind of rewriter, by the name of its model."""

from ..core.candidates import Engine
from .gru import GRUEngine
from .markers.engine import MarkerEngine

GRUS = ("ContentGRU", "CrossAlign", "CtrlGen")
REWRITERS: dict[str, Engine] = {"mask_and_fill": MarkerEngine(), **dict.fromkeys(GRUS, GRUEngine())}
