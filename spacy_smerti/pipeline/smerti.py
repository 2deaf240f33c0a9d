"""The `smerti` component: the three steps in one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from .component import Component
from .defaults import ENCODER, MASKED_LM, default_settings
from .trainable import SCORE_WEIGHTS, Trainable

if TYPE_CHECKING:
    from ..exchange.request import Request


class Smerti(Trainable, Component):  # type: ignore[misc]
    setting_names = ("entity", "mask_rate", "similarity_threshold", "preset", "n_variants", "seed", "protect")
    chooses_entity = True

    def process(self, requests: Sequence["Request"]) -> None:
        from ..exchange.choosing import choose
        from ..exchange.filling import fill
        from ..exchange.masking import mask

        space = self._word_space()
        choose(requests, space, self.models["language_model"])
        requests = [request for request in requests if request.exchange.status == "ok"]
        mask(requests, space)
        fill(requests, space, self.model)


@Language.factory(
    "smerti",
    default_config={
        **default_settings(Smerti.setting_names),
        "encoder": ENCODER,
        "model": MASKED_LM,
        "language_model": MASKED_LM,
    },
    assigns=["doc._.exchange", "doc._.replaced", "doc._.masked", "doc._.variants"],
    default_score_weights={**SCORE_WEIGHTS},
)
def make_smerti(
    nlp: Language,
    name: str,
    encoder: Model,
    model: Model,
    language_model: Model,
    entity: str | None,
    mask_rate: float,
    similarity_threshold: float | None,
    preset: str,
    n_variants: int,
    seed: int,
    protect: dict[str, list[str]] | None,
) -> Smerti:
    models = {"encoder": encoder, "model": model, "language_model": language_model}
    return Smerti(
        nlp,
        name,
        models,
        entity=entity,
        mask_rate=mask_rate,
        similarity_threshold=similarity_threshold,
        preset=preset,
        n_variants=n_variants,
        seed=seed,
        protect=protect,
    )
