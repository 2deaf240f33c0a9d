"""The types that engines and judges meet. English, as the only language so far, defines them."""

from .en.casing import Case as LetterCase
from .en.grammar import English as Grammar
from .en.grammar import Source
from .en.phrases import Kind, Reading
from .en.slots import Slot

__all__ = ["Grammar", "Kind", "LetterCase", "Reading", "Slot", "Source"]
