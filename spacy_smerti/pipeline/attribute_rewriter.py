"""The `attribute_rewriter` component: gives a text another value of an attribute, and keeps its content."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..core.edits import compose
from ..core.results import Rewrite
from ..core.settings import Settings
from ..core.targets import Target, find_values
from ..tasks.tense import TENSES
from .classifying import SCORE_WEIGHTS, Classifying
from .defaults import CAUSAL_LM, MASK_AND_FILL, Protect, default_settings
from .hosts import tag_and_parse
from .kinds import REWRITE
from .plans import Plan, RewritePlanner, reader_of
from .trainable import TrainableComponent

if TYPE_CHECKING:
    from ..english.grammar.text import Text

# The places in `AttributeRewriter.attributes`.
LEARNT, TENSE = 0, 1


class AttributeRewriter(TrainableComponent):
    @property
    def labels(self) -> tuple[str, ...]:
        """The values of the model's attribute."""
        return tuple(self.model.labels)

    @property
    def hide_labels(self) -> bool:
        """spaCy reads the labels before it loads a saved pipeline's weights, which must not start a download."""
        return not self.model.is_at_hand

    @property
    def attributes(self) -> tuple[tuple[str, ...], ...]:
        """The values of each attribute that it knows: the model's, and tense unless the model has learnt that."""
        return (self.labels,) if any(label.casefold() in TENSES for label in self.labels) else (self.labels, TENSES)

    @property
    def target(self) -> Target | None:
        return self.settings.target

    def check_target(self, target: str) -> str:
        """The model's label that `target` names, in any letter case."""
        self.model.load()
        return find_values(target, [self.labels])[LEARNT]

    def _start(self, doc: Doc, settings: Settings) -> Any:
        start: Any = super()._start(doc, settings)
        if start.status != "ok":
            return start
        self.model.load()
        known = self.attributes
        values = find_values(start.target, known)
        attributes = tuple(known[index] for index in values)
        if len(values) == 1:
            return replace(start, target=next(iter(values.values())), labels=attributes[0])
        return replace(start, target=list(values.values()), labels=sum(attributes, ()), attributes=attributes)

    def _finish(self, starts: Sequence[Any], settings: Settings, plan: Plan) -> list[Any]:
        """The model's attribute changes first, since its engine may write in any tense."""
        values = [find_values(start.goal, self.attributes) for start in starts]
        asked = [replace(start, target=own[LEARNT]) for start, own in zip(starts, values, strict=True) if LEARNT in own]
        turned: Any = iter(super()._finish(asked, settings, plan) if asked else ())
        results = [
            replace(next(turned), target=start.target) if LEARNT in own else replace(start, status="already_target")
            for start, own in zip(starts, values, strict=True)
        ]
        due = [n for n, own in enumerate(values) if TENSE in own and results[n].status in ("ok", "already_target")]
        for n, text in zip(due, self._read_results([results[n] for n in due], settings), strict=True):
            results[n] = _in_tense(results[n], text, values[n][TENSE], settings)
        return results

    def _read_results(self, results: Sequence[Rewrite], settings: Settings) -> list["Text"]:
        """Their new texts, parsed. What was protected in the input is protected there."""
        from ..tasks.tense.retensing import retag_verbs

        nlp = self._hosts.of(results[0].doc) if results else self.nlp
        inputs = self._read([result.doc for result in results], settings.protect)
        changed = iter(self._read(list(tag_and_parse(nlp, (nlp.make_doc(r.text) for r in results if r.edits)))))
        texts = [next(changed) if result.edits else text for result, text in zip(results, inputs, strict=True)]
        for result, old, new in zip(results, inputs, texts, strict=True):
            new.fixed = old.fixed.after(result.edits)
            retag_verbs(old, result.edits, new)
        return texts


def _in_tense(so_far: Rewrite, text: "Text", tense: str, settings: Settings) -> Rewrite:
    from ..tasks.tense.tense_engine import retense

    candidate, chance = retense(text, tense)
    if candidate.status != "ok":
        # A text with no verb to change keeps its new sentiment.
        return so_far if so_far.status == "ok" else replace(so_far, status=candidate.status)
    if so_far.status == "ok":
        score = None if so_far.score is None else so_far.score * chance
    else:
        score = chance if settings.preset != "fast" or settings.min_score else None
    edits = compose(so_far.doc.text, so_far.edits, candidate.edits)
    if score is not None and score < settings.least_score:
        return replace(so_far, status="no_fit", edits=(), score=score, suggested_edits=edits)
    return replace(so_far, status="ok", edits=edits, score=score)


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
    target: str | list[str] | None,
    protect: Protect,
    preset: str,
    min_score: float | None,
    engine: Any,
    writer: Model,
    judge: Any,
) -> AttributeRewriter:
    models = {"model": model, "writer": writer, "judge": reader_of(judge)}
    settings = {"target": target, "protect": protect, "preset": preset, "min_score": min_score}
    plan = RewritePlanner(engine, judge)
    return AttributeRewriter(nlp, name, REWRITE, plan, models, settings, objective=Classifying())
