"""One text's request, as it passes through the method."""

from dataclasses import dataclass, replace

from ..english.text import Text
from ..results import Exchange
from ..settings import Settings


@dataclass
class Request:
    text: Text
    settings: Settings
    # The result so far. Each step replaces it.
    exchange: Exchange

    def __post_init__(self) -> None:
        # An earlier component's spans lie on the user's Doc, whose parse may not be the one in use.
        doc, original = self.text.doc, self.exchange.original
        self.exchange = replace(
            self.exchange,
            original=None if original is None else doc[original.start : original.end],
            mentions=[doc[mention.start : mention.end] for mention in self.exchange.mentions],
        )

    @property
    def entity(self) -> str:
        return self.exchange.entity or ""

    @property
    def instead_of(self) -> str:
        return (self.settings.instead_of or "").strip()
