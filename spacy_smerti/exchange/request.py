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

    @property
    def entity(self) -> str:
        return self.exchange.entity or ""

    @property
    def instead_of(self) -> str:
        return (self.settings.instead_of or "").strip()
