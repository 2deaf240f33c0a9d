"""The SMERTI paper's evaluation. The metrics are public; the rest is behind `smerti evaluate`."""

from .judges import Judges
from .metrics import css, slor, spa, stes

__all__ = ["Judges", "css", "slor", "spa", "stes"]
