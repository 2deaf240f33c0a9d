"""The `nwn_stem`, `gwn_stem` and `w2v_stem` components. spaCy imports this at every start, so the methods wait."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from spacy.language import Language

from ..pipeline.component import Component
from ..pipeline.defaults import default_settings

if TYPE_CHECKING:
    from ..exchange.request import Request
    from .method import Method

BASELINES = ("nwn_stem", "gwn_stem", "w2v_stem")


class Baseline(Component):
    setting_names = ("entity", "mask_rate", "protect")
    chooses_entity = True

    def __init__(self, nlp: Language, name: str, method: "Method", scorer: Callable | None, **settings: Any) -> None:
        super().__init__(nlp, name, {"fitted": method}, **settings)
        self.method = method
        self.scorer = scorer

    def fit(self, texts: Iterable[str], *, seed: int = 0) -> None:
        """Learn from a corpus, which the pipeline's own tagger tags."""
        from .lines import tag_lines

        self.method.fit(list(tag_lines(self.nlp, texts)), seed)

    def process(self, requests: Sequence["Request"]) -> None:
        from .method import refused

        for request in requests:
            request.exchange = refused(request) if request.instead_of else self.method.exchange(request)


_CONFIG = {**default_settings(Baseline.setting_names), "scorer": {"@scorers": "spacy-smerti.ExchangeScorer.v1"}}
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
    from .wordnet_stem import WordNetStem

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
    from .wordnet_stem import WordNetStem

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
    from .w2v_stem import Word2VecStem

    return Baseline(nlp, name, Word2VecStem(), scorer, entity=entity, mask_rate=mask_rate, protect=protect)
