"""The `similarity_masker` component: masks the words that depended on the original entity."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from .component import Component
from .defaults import ENCODER, default_settings

if TYPE_CHECKING:
    from ..exchange.request import Request


class SimilarityMasker(Component):
    setting_names = ("mask_rate", "similarity_threshold", "preset", "protect")

    def process(self, requests: Sequence["Request"]) -> None:
        from ..exchange.masking import mask

        space = self._word_space()
        mask(requests, space)


@Language.factory(
    "similarity_masker",
    default_config={**default_settings(SimilarityMasker.setting_names), "encoder": ENCODER},
    assigns=["doc._.exchange", "doc._.replaced", "doc._.masked", "doc._.variants"],
)
def make_similarity_masker(
    nlp: Language,
    name: str,
    encoder: Model,
    mask_rate: float,
    similarity_threshold: float | None,
    preset: str,
    protect: dict[str, list[str]] | None,
) -> SimilarityMasker:
    models = {"encoder": encoder}
    return SimilarityMasker(
        nlp,
        name,
        models,
        mask_rate=mask_rate,
        similarity_threshold=similarity_threshold,
        preset=preset,
        protect=protect,
    )
