"""The factories of an exchange: its three steps, and `smerti`, which takes them all."""

import re
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..core.errors import SmertiError
from .component import Component
from .defaults import CAUSAL_LM, ENCODER, MASKED_LM, Protect, Terms, default_settings
from .infilling import SCORE_WEIGHTS, Infilling
from .kinds import EXCHANGE, LATER_STEP
from .plans import ExchangePlanner, reader_of
from .trainable import TrainableComponent

ASSIGNS = ["doc._.exchange", "doc._.replaced", "doc._.masked", "doc._.variants"]
_SHARED = {
    **default_settings("preset", "protect"),
    "engine": None,
    "encoder": ENCODER,
    "writer": CAUSAL_LM,
    "judge": CAUSAL_LM,
}
_CHOOSING = {**default_settings("entity", "glossary"), "language_model": MASKED_LM}
_MASKING = default_settings("mask_rate", "similarity_threshold")
_FILLING = {**default_settings("n_variants", "seed", "min_score"), "model": MASKED_LM}
# What a config file would read as its own syntax, in a key.
_CONFIG_SYNTAX = re.compile(r"[=:\r\n]|^\s*[#;\[*]")


def _savable(glossary: Terms) -> Terms:
    for old in filter(_CONFIG_SYNTAX.search, glossary if isinstance(glossary, dict) else ()):
        raise SmertiError(f"A config can't hold the key {old!r}. Give the glossary as a list of [old, new] pairs.")
    return glossary


@Language.factory("entity_replacer", default_config=_SHARED | _CHOOSING, assigns=ASSIGNS)
def make_entity_replacer(
    nlp: Language,
    name: str,
    engine: Any,
    judge: Any,
    writer: Model,
    encoder: Model,
    language_model: Model,
    entity: str | None,
    glossary: Terms,
    preset: str,
    protect: Protect,
) -> Component:
    models = {"encoder": encoder, "language_model": language_model, "writer": writer, "judge": reader_of(judge)}
    settings = {"entity": entity, "glossary": _savable(glossary), "preset": preset, "protect": protect}
    return Component(nlp, name, EXCHANGE, ExchangePlanner(("choose",), engine), models, settings)


@Language.factory("similarity_masker", default_config=_SHARED | _MASKING, assigns=ASSIGNS)
def make_similarity_masker(
    nlp: Language,
    name: str,
    engine: Any,
    judge: Any,
    writer: Model,
    encoder: Model,
    mask_rate: float,
    similarity_threshold: float | None,
    preset: str,
    protect: Protect,
) -> Component:
    settings = {
        "mask_rate": mask_rate,
        "similarity_threshold": similarity_threshold,
        "preset": preset,
        "protect": protect,
    }
    models = {"encoder": encoder, "writer": writer, "judge": reader_of(judge)}
    return Component(nlp, name, LATER_STEP, ExchangePlanner(("mask",), engine), models, settings)


@Language.factory(
    "infiller", default_config=_SHARED | _FILLING, assigns=ASSIGNS, default_score_weights={**SCORE_WEIGHTS}
)
def make_infiller(
    nlp: Language,
    name: str,
    engine: Any,
    judge: Any,
    writer: Model,
    encoder: Model,
    model: Model,
    preset: str,
    n_variants: int,
    seed: int,
    min_score: float | None,
    protect: Protect,
) -> TrainableComponent:
    models = {"encoder": encoder, "model": model, "writer": writer, "judge": reader_of(judge)}
    settings = {"preset": preset, "n_variants": n_variants, "seed": seed, "min_score": min_score, "protect": protect}
    plan = ExchangePlanner(("fill",), engine, judge)
    return TrainableComponent(nlp, name, LATER_STEP, plan, models, settings, objective=Infilling())


@Language.factory(
    "smerti",
    default_config=_SHARED | _CHOOSING | _MASKING | _FILLING,
    assigns=ASSIGNS,
    default_score_weights={**SCORE_WEIGHTS},
)
def make_smerti(
    nlp: Language,
    name: str,
    engine: Any,
    judge: Any,
    writer: Model,
    encoder: Model,
    model: Model,
    language_model: Model,
    entity: str | None,
    glossary: Terms,
    mask_rate: float,
    similarity_threshold: float | None,
    preset: str,
    n_variants: int,
    seed: int,
    min_score: float | None,
    protect: Protect,
) -> TrainableComponent:
    models = {
        "encoder": encoder,
        "model": model,
        "writer": writer,
        "language_model": language_model,
        "judge": reader_of(judge),
    }
    settings = {
        "entity": entity,
        "glossary": _savable(glossary),
        "mask_rate": mask_rate,
        "similarity_threshold": similarity_threshold,
        "preset": preset,
        "n_variants": n_variants,
        "seed": seed,
        "min_score": min_score,
        "protect": protect,
    }
    plan = ExchangePlanner(("choose", "mask", "fill"), engine, judge)
    return TrainableComponent(nlp, name, EXCHANGE, plan, models, settings, objective=Infilling())
