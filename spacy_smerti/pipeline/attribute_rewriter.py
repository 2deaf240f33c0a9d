"""The `attribute_rewriter` component: gives a text another value of an attribute, and keeps its content."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..core.candidates import Engine
from ..core.edits import Edit, compose, splice
from ..core.errors import SmertiError
from ..core.results import Rewrite
from ..core.settings import Settings
from ..core.targets import JOINER, Target, find_values, joined
from ..tasks.gender import GENDER_TARGETS
from ..tasks.tense import TENSES
from .classifying import SCORE_WEIGHTS, Classifying
from .defaults import CAUSAL_LM, MASK_AND_FILL, Protect, default_settings
from .kinds import REWRITE
from .parsing import parser_for, tag_and_parse
from .plans import Plan, RewritePlanner, reader_of
from .trainable import TrainableComponent

if TYPE_CHECKING:
    from ..english.grammar.text import Text

# The place of the model's attribute in `AttributeRewriter.attributes`.
LEARNT = 0
# After these from the model, the other attributes have their rounds.
_GOING_ON = ("ok", "no_fit", "already_target")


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
        """The values of each attribute that it knows: the model's, and tense and gender unless the model has those."""
        learnt = {label.casefold() for label in self.labels}
        return (self.labels, *(values for values in (TENSES, GENDER_TARGETS) if learnt.isdisjoint(values)))

    @property
    def target(self) -> Target | None:
        return self.settings.target

    def check_target(self, target: str) -> str:
        """The model's label that `target` names, in any letter case."""
        self.model.load()
        return find_values(target, [self.labels])[LEARNT]

    def _loaded(self, settings: Settings) -> Plan:
        """Tense and gender need no causal LM. It is loaded once a text asks for the model's attribute."""
        return self.plan(settings) if self._is_by_rules(settings) else super()._loaded(settings)

    def _is_by_rules(self, settings: Settings) -> bool:
        values = {value.strip().casefold() for value in (joined(settings.target) or "").split(JOINER)}
        return values <= {*TENSES, *GENDER_TARGETS} and values <= {*chain(*self.attributes[1:])}

    def _start(self, doc: Doc, settings: Settings) -> Any:
        start: Any = super()._start(doc, settings)
        if start.status != "ok":
            return start
        self.model.load()
        known = self.attributes
        values = find_values(start.target, known)
        if LEARNT in values and self._is_by_rules(settings):
            super()._loaded(settings)
        if LEARNT in values and (aspect := self._settings_for(doc, settings).aspect_words):
            if not self.plan(settings).takes_aspect:
                raise SmertiError(
                    f"Only the sentiment of the aspect {aspect!r} is to flip, and {self.name} rewrites texts whole. "
                    'Use a rewriter of sentiment with the preset default or best, or give no aspect (--aspect "").'
                )
            start = replace(start, aspect=aspect)
        attributes = tuple(known[index] for index in values)
        if len(values) == 1:
            return replace(start, target=next(iter(values.values())), labels=attributes[0])
        return replace(start, target=list(values.values()), labels=sum(attributes, ()), attributes=attributes)

    def _finish(self, starts: Sequence[Any], settings: Settings, plan: Plan) -> list[Any]:
        """Each attribute has its round, on the text so far. The model's is first, as it may write in any tense."""
        from ..tasks.certainty import CertaintyJudge
        from ..tasks.gender.gender_engine import GenderEngine
        from ..tasks.tense.tense_engine import TenseEngine

        rules: dict[tuple[str, ...], Engine] = {TENSES: TenseEngine(), GENDER_TARGETS: GenderEngine()}
        plans = [plan, *(Plan(rules[labels], CertaintyJudge(), plan.models) for labels in self.attributes[1:])]
        values = [find_values(start.goal, self.attributes) for start in starts]
        results = [replace(start, status="already_target") for start in starts]
        for attribute, own_plan in enumerate(plans):
            due = [n for n, own in enumerate(values) if attribute in own]
            asked = [replace(starts[n], target=values[n][attribute]) for n in due]
            texts = self._read_results([results[n] for n in due], settings)
            for n, step in zip(due, self._answer(asked, texts, settings, own_plan) if due else (), strict=True):
                step = replace(step, target=starts[n].target)
                results[n] = step if attribute == LEARNT else _followed_by(results[n], step, settings)
                if attribute == LEARNT and step.status not in _GOING_ON:
                    values[n] = {}
        return results

    def _read_results(self, results: Sequence[Rewrite], settings: Settings) -> list["Text"]:
        """Their new texts, parsed. What was protected in the input is protected there."""
        from ..tasks.tense.retensing import retag_verbs

        docs = [result.doc for result in results]
        nlp, texts = parser_for(docs, self.nlp), self._read(docs, settings.protect)
        changed = {n: edits for n, result in enumerate(results) if (edits := _best_edits(result))}
        parsed = tag_and_parse(nlp, (nlp.make_doc(splice(docs[n].text, edits)) for n, edits in changed.items()))
        for (n, edits), new in zip(changed.items(), self._read(list(parsed)), strict=True):
            new.fixed = texts[n].fixed.after(edits)
            retag_verbs(texts[n], edits, new)
            texts[n] = new
        return texts


def _best_edits(result: Rewrite) -> Sequence[Edit]:
    return result.edits or result.suggested_edits


def _followed_by(so_far: Rewrite, step: Rewrite, settings: Settings) -> Rewrite:
    """One result for two rounds, of which the second worked on the first one's text."""
    first, second = _best_edits(so_far), _best_edits(step)
    if not second:
        # A text with no verb or person to change keeps its new sentiment.
        return so_far if first or so_far.status == "not_turned" else step
    is_scored = so_far.score is not None if first else settings.preset != "fast" or settings.min_score
    score = math.prod(each.score for each in (so_far, step) if each.score is not None) if is_scored else None
    edits = compose(so_far.doc.text, first, second)
    if score is not None and score < settings.least_score:
        return replace(step, status="no_fit", edits=(), score=score, suggested_edits=edits)
    return replace(step, status="ok", edits=edits, score=score, suggested_edits=())


@Language.factory(
    "attribute_rewriter",
    default_config={
        **default_settings("target", "protect", "preset", "min_score", "keep_names", "aspect"),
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
    keep_names: bool,
    aspect: str | None,
    engine: Any,
    writer: Model,
    judge: Any,
) -> AttributeRewriter:
    models = {"model": model, "writer": writer, "judge": reader_of(judge)}
    settings = {
        "target": target,
        "protect": protect,
        "preset": preset,
        "min_score": min_score,
        "keep_names": keep_names,
        "aspect": aspect,
    }
    plan = RewritePlanner(engine, judge)
    return AttributeRewriter(nlp, name, REWRITE, plan, models, settings, objective=Classifying())
