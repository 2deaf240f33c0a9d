"""The `infiller` component: fills the gaps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from .component import Component
from .defaults import ENCODER, MASKED_LM, default_settings
from .trainable import SCORE_WEIGHTS, Trainable

if TYPE_CHECKING:
    from ..exchange.request import Request


class Infiller(Trainable, Component):  # type: ignore[misc]
    setting_names = ("preset", "n_variants", "seed", "protect")

    def process(self, requests: Sequence["Request"]) -> None:
        from ..exchange.filling import fill

        space = self._word_space()
        fill(requests, space, self.model)


@Language.factory(
    "infiller",
    default_config={**default_settings(Infiller.setting_names), "encoder": ENCODER, "model": MASKED_LM},
    assigns=["doc._.exchange", "doc._.replaced", "doc._.masked", "doc._.variants"],
    default_score_weights={**SCORE_WEIGHTS},
)
def make_infiller(
    nlp: Language,
    name: str,
    encoder: Model,
    model: Model,
    preset: str,
    n_variants: int,
    seed: int,
    protect: dict[str, list[str]] | None,
) -> Infiller:
    models = {"encoder": encoder, "model": model}
    return Infiller(nlp, name, models, preset=preset, n_variants=n_variants, seed=seed, protect=protect)
