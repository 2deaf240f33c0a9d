"""The `nwn_stem`, `gwn_stem` and `w2v_stem` components. spaCy imports this at every start, so the methods wait."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from spacy.language import Language

from .component import Component
from .defaults import default_settings
from .kinds import EXCHANGE
from .plans import plan_baseline

if TYPE_CHECKING:
    from ..papers.stem.stem_method import Method

BASELINES = ("nwn_stem", "gwn_stem", "w2v_stem")


class Baseline(Component):
    def __init__(self, nlp: Language, name: str, method: "Method", scorer: Callable | None, **settings: Any) -> None:
        super().__init__(nlp, name, EXCHANGE, plan_baseline, {"fitted": method}, settings)
        self.method = method
        self.scorer = scorer

    def fit(self, texts: Iterable[str], *, seed: int = 0) -> None:
        """Learn from a corpus, which the pipeline's own tagger tags."""
        from ..papers.stem.lines import tag_lines

        self.method.fit(list(tag_lines(self.nlp, texts)), seed)


_CONFIG = {
    **default_settings("entity", "mask_rate", "protect"),
    "scorer": {"@scorers": "spacy-smerti.ExchangeScorer.v1"},
}
_ASSIGNS = ["doc._.exchange", "doc._.replaced"]


@Language.factory("nwn_stem", default_config={**_CONFIG, "stand_ins": {}}, assigns=_ASSIGNS)
def make_nwn_stem(
    nlp: Language,
    name: str,
    entity: str | None,
    mask_rate: float,
    protect: dict[str, list[str]] | None,
    stand_ins: dict[str, str],
    scorer: Callable | None,
) -> Baseline:
    from ..papers.stem.wordnet_stem import WordNetStem

    method = WordNetStem(general=False, stand_ins=stand_ins)
    return Baseline(nlp, name, method, scorer, entity=entity, mask_rate=mask_rate, protect=protect)


@Language.factory("gwn_stem", default_config={**_CONFIG, "stand_ins": {}}, assigns=_ASSIGNS)
def make_gwn_stem(
    nlp: Language,
    name: str,
    entity: str | None,
    mask_rate: float,
    protect: dict[str, list[str]] | None,
    stand_ins: dict[str, str],
    scorer: Callable | None,
) -> Baseline:
    from ..papers.stem.wordnet_stem import WordNetStem

    method = WordNetStem(general=True, stand_ins=stand_ins)
    return Baseline(nlp, name, method, scorer, entity=entity, mask_rate=mask_rate, protect=protect)


@Language.factory("w2v_stem", default_config=_CONFIG, assigns=_ASSIGNS)
def make_w2v_stem(
    nlp: Language,
    name: str,
    entity: str | None,
    mask_rate: float,
    protect: dict[str, list[str]] | None,
    scorer: Callable | None,
) -> Baseline:
    from ..papers.stem.w2v_stem import Word2VecStem

    return Baseline(nlp, name, Word2VecStem(), scorer, entity=entity, mask_rate=mask_rate, protect=protect)
