"""The `entity_replacer` component: chooses the original entity and puts the replacement at every mention."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from .component import Component
from .defaults import ENCODER, MASKED_LM, default_settings

if TYPE_CHECKING:
    from ..exchange.request import Request


class EntityReplacer(Component):
    setting_names = ("entity", "preset", "protect")
    chooses_entity = True

    def process(self, requests: Sequence["Request"]) -> None:
        from ..exchange.choosing import choose

        space = self._word_space()
        choose(requests, space, self.models["language_model"])


@Language.factory(
    "entity_replacer",
    default_config={**default_settings(EntityReplacer.setting_names), "encoder": ENCODER, "language_model": MASKED_LM},
    assigns=["doc._.exchange", "doc._.replaced", "doc._.masked", "doc._.variants"],
)
def make_entity_replacer(
    nlp: Language,
    name: str,
    encoder: Model,
    language_model: Model,
    entity: str | None,
    preset: str,
    protect: dict[str, list[str]] | None,
) -> EntityReplacer:
    models = {"encoder": encoder, "language_model": language_model}
    return EntityReplacer(nlp, name, models, entity=entity, preset=preset, protect=protect)
