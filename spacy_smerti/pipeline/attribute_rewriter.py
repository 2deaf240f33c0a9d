"""The `attribute_rewriter` component: gives a text another value of an attribute, and keeps its content."""

from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..core.errors import SmertiError
from ..core.settings import Settings
from .classifying import SCORE_WEIGHTS, Classifying
from .defaults import CAUSAL_LM, MASK_AND_FILL, Protect, default_settings
from .kinds import REWRITE
from .plans import RewritePlanner, reader_of
from .trainable import TrainableComponent


class AttributeRewriter(TrainableComponent):
    @property
    def labels(self) -> tuple[str, ...]:
        """The values of the attribute."""
        return tuple(self.model.labels)

    @property
    def hide_labels(self) -> bool:
        """spaCy reads the labels before it loads a saved pipeline's weights, which must not start a download."""
        return not self.model.is_at_hand

    @property
    def target(self) -> str | None:
        return self.settings.target

    def check_target(self, target: str) -> str:
        """The label that `target` names, in any letter case."""
        self.model.load()
        labels = self.labels
        matches = [label for label in labels if label.casefold() == target.strip().casefold()]
        if target not in labels and len(matches) != 1:
            raise SmertiError(
                f"{self.name} knows no target {target!r}. Choose one of: {', '.join(labels)}. "
                "For another attribute, train it on texts with those labels."
            )
        return target if target in labels else matches[0]

    def _start(self, doc: Doc, settings: Settings) -> Any:
        start: Any = super()._start(doc, settings)
        if start.status != "ok":
            return start
        return replace(start, target=self.check_target(start.target), labels=self.labels)


@Language.factory(
    "attribute_rewriter",
    default_config={
        **default_settings("target", "protect", "preset", "min_score"),
        "engine": None,
        "model": MASK_AND_FILL,
        "writer": CAUSAL_LM,
        "judge": CAUSAL_LM,
    },
    assigns=["doc._.rewrite", "doc._.rewritten"],
    default_score_weights={**SCORE_WEIGHTS},
)
def make_attribute_rewriter(
    nlp: Language,
    name: str,
    model: Model,
    target: str | None,
    protect: Protect,
    preset: str,
    min_score: float,
    engine: Any,
    writer: Model,
    judge: Any,
) -> AttributeRewriter:
    models = {"model": model, "writer": writer, "judge": reader_of(judge)}
    settings = {"target": target, "protect": protect, "preset": preset, "min_score": min_score}
    plan = RewritePlanner(engine, judge)
    return AttributeRewriter(nlp, name, REWRITE, plan, models, settings, objective=Classifying())
