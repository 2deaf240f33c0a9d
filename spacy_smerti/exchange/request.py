"""One text's request, as it passes through the method."""

from dataclasses import dataclass

from ..english.text import Text
from ..results import Exchange
from ..settings import Settings


@dataclass
class Request:
    text: Text
    settings: Settings
    # The result so far. Each step replaces it.
    exchange: Exchange
