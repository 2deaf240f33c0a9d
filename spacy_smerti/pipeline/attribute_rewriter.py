"""The `attribute_rewriter` component: gives a text another value of an attribute, and keeps its content."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer

from ..errors import SmertiError
from ..extensions import register_rewrite_extensions, requested_target, set_rewrite
from ..rewrites import Rewrite
from ..settings import RewriteSettings
from .base import BaseComponent
from .defaults import MASK_AND_FILL

if TYPE_CHECKING:
    from ..english.text import Text

SCORE_WEIGHTS = {"rewrite_score": 1.0, "attribute_acc": 0.0, "rewrite_turned": 0.0, "rewrite_kept": 0.0}


class AttributeRewriter(BaseComponent):
    setting_names = ("target", "protect")
    settings: RewriteSettings

    @property
    def labels(self) -> tuple[str, ...]:
        """The values of the attribute."""
        return tuple(self.model.labels)

    @property
    def target(self) -> str | None:
        return self.settings.target

    def check_target(self, target: str) -> str:
        """The label that `target` names, in any letter case."""
        self.load_models()
        labels = self.labels
        matches = [label for label in labels if label.casefold() == target.strip().casefold()]
        if target not in labels and len(matches) != 1:
            raise SmertiError(
                f"{self.name} knows no target {target!r}. Choose one of: {', '.join(labels)}. "
                "For another attribute, train it on texts with those labels."
            )
        return target if target in labels else matches[0]

    def _register_extensions(self) -> None:
        register_rewrite_extensions()

    def _start(self, doc: Doc, settings: RewriteSettings) -> Rewrite:
        target = requested_target(doc) or settings.target
        if not target:
            self._warn_once(
                f"{self.name} was given no target, so the text is unchanged. "
                'Set doc._.target_attribute, or add the pipe with config={"target": ...}.'
            )
            return Rewrite(doc, "no_target")
        if len(doc):
            self._warn_if_unparsed(doc)
        return Rewrite(doc, "ok", self.check_target(target), labels=self.labels)

    def _finish(self, starts: Sequence[Rewrite], texts: Sequence[Text], settings: RewriteSettings) -> list[Rewrite]:
        from ..attributes.rewriting import rewrite

        outcomes = rewrite(self.model, texts, [str(start.target) for start in starts])
        return [replace(s, status=status, edits=edits) for s, (status, edits) in zip(starts, outcomes, strict=True)]

    def _failure(self, start: Rewrite) -> Rewrite:
        return replace(start, status="error")

    def _store(self, result: Rewrite) -> None:
        set_rewrite(result.doc, result)

    @property
    def is_trainable(self) -> bool:
        return True

    def initialize(self, get_examples: Callable, *, nlp: Any = None, corpus: Any = None) -> None:
        """Learn the labels and their words from the examples' categories, and take starting weights.

        spaCy passes on only the first 100 examples of a streamed corpus, so give the whole of it as `corpus`, a
        `spacy-smerti.LabelledCorpus.v1` in `[initialize.components]`.
        """
        from ..attributes.examples import checked, labelled

        validate_get_examples(get_examples, "AttributeRewriter.initialize")
        if corpus is None and self.labels and not any(example.reference.cats for example in get_examples()):
            # `nlp.initialize()`, called for another component's sake, leaves a model that is ready as it is.
            return
        self.model.start_training(checked(corpus.labelled() if corpus else labelled(get_examples())))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        from ..attributes.examples import labelled

        examples = list(examples)
        validate_examples(examples, "AttributeRewriter.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if batch := list(labelled(examples)):
            names = {label: self.check_target(label) for label in {example.label for example in batch}}
            losses[self.name] += self.model.learn([item._replace(label=names[item.label]) for item in batch], drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """How well the model tells the examples' labels, and rewrites each example toward another label."""
        from ..attributes.examples import assess

        scores = assess(self.model, examples)
        return {name: scores.get(name) for name in SCORE_WEIGHTS}


@Language.factory(
    "attribute_rewriter",
    default_config={"target": None, "protect": None, "model": MASK_AND_FILL},
    assigns=["doc._.rewrite", "doc._.rewritten"],
    default_score_weights={**SCORE_WEIGHTS},
)
def make_attribute_rewriter(
    nlp: Language, name: str, model: Model, target: str | None, protect: dict[str, list[str]] | None
) -> AttributeRewriter:
    return AttributeRewriter(nlp, name, {"model": model}, RewriteSettings(target, protect))
