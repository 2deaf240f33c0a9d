"""The engine for each kind of rewriter, by the name of its model."""

from ..core.candidates import Engine
from ..papers.gru.gru_engine import GRUEngine
from ..tasks.sentiment.by_marker.marker_engine import MarkerEngine

GRUS = ("ContentGRU", "CrossAlign", "CtrlGen")
REWRITERS: dict[str, Engine] = {"mask_and_fill": MarkerEngine(), **dict.fromkeys(GRUS, GRUEngine())}
