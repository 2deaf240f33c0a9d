"""What the components that make an exchange share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc

from ..extensions import get_exchange, register_exchange_extensions, requested_settings, set_exchange
from ..results import Exchange
from ..settings import Settings
from .base import BaseComponent

if TYPE_CHECKING:
    from ..english.text import Text
    from ..exchange.request import Request
    from ..exchange.space import WordSpace


class Component(BaseComponent):
    settings: Settings
    # Whether it starts an exchange, or carries on with the one on the Doc.
    chooses_entity: ClassVar[bool] = False

    def __init__(self, nlp: Language, name: str, models: dict[str, Any], **settings: Any) -> None:
        super().__init__(nlp, name, models, Settings(**settings))
        self._space: WordSpace | None = None

    def _register_extensions(self) -> None:
        register_exchange_extensions()

    def _state(self) -> dict[str, Any]:
        return {**self.__dict__, "_space": None}

    def _word_space(self) -> WordSpace:
        from ..exchange.space import space_of

        # Held here, because a space lives only as long as some component uses it.
        self._space = space_of(self.models["encoder"])
        return self._space

    def process(self, requests: Sequence[Request]) -> None:
        raise NotImplementedError

    def _start(self, doc: Doc, settings: Settings) -> Exchange:
        if not self.chooses_entity:
            exchange = get_exchange(doc)
            if exchange is None:
                self._warn_once(f"{self.name} found no exchange to carry on with. Add entity_replacer before it.")
            return exchange or Exchange(doc, "no_entity")
        entity = " ".join(str(requested_settings(doc).get("entity") or settings.entity or "").split())
        if not entity:
            self._warn_once(
                f"{self.name} was given no replacement entity, so the text is unchanged. "
                'Set doc._.replacement_entity, or add the pipe with config={"entity": ...}.'
            )
            return Exchange(doc, "no_entity")
        self._warn_if_unparsed(doc)
        return Exchange(doc, "ok", entity)

    def _finish(self, starts: Sequence[Exchange], texts: Sequence[Text], settings: Settings) -> list[Exchange]:
        from ..exchange.request import Request

        requests = [
            Request(text, replace(settings, **requested_settings(start.doc)), start)
            for start, text in zip(starts, texts, strict=True)
        ]
        self.process(requests)
        return [request.exchange for request in requests]

    def _failure(self, start: Exchange) -> Exchange:
        return Exchange(start.doc, "error", start.entity)

    def _store(self, result: Exchange) -> None:
        set_exchange(result.doc, result)
