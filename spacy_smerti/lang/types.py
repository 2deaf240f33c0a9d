"""The types that engines and judges meet. English, as the only language so far, defines them."""

from .en.casing import Case as LetterCase
from .en.clauses import Clause
from .en.cues import Cue
from .en.grammar import English as Grammar
from .en.grammar import Source
from .en.phrases import Kind, Reading
from .en.sites import Site
from .en.slots import Slot

__all__ = ["Clause", "Cue", "Grammar", "Kind", "LetterCase", "Reading", "Site", "Slot", "Source"]
