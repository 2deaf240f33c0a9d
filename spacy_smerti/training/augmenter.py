"""The augmenter for `spacy train`: each example, then new versions of it with other entities and the same labels."""

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..core.alignment import carry_over
from ..core.errors import SmertiError
from ..core.settings import MAX_ENTITY_LENGTH, Settings
from ..jobs.entity_pool import labelled_spans
from ..jobs.task_kinds import Order
from .exchange_cache import ExchangeCache, shared_cache

logger = logging.getLogger("spacy_smerti")

# Examples seen before a label that none had is reported: sooner is kinder to a typo, later to a rare label.
LABEL_PATIENCE = 200


def make_augmenter(
    entities: Any,
    *,
    n_variants: int = 1,
    level: float = 1.0,
    seed: int = 0,
    mask_rate: float | None = None,
    preset: str | None = None,
    min_score: float | None = None,
    protect: dict[str, Any] | None = None,
    pipeline: str = "en_core_web_sm",
) -> "Augmenter":
    """Make `spacy-smerti.Augmenter.v1`. `entities` is a list, or a list for each entity, span or category label."""
    given = {"mask_rate": mask_rate, "preset": preset, "min_score": min_score}
    overrides = {name: value for name, value in given.items() if value is not None}
    Settings(n_variants=n_variants, seed=seed, protect=protect, **overrides)  # type: ignore[arg-type]
    if isinstance(level, bool) or not isinstance(level, Real) or not 0 <= level <= 1:
        raise SmertiError(f"level is {level!r}. Give the share of examples to augment, from 0 to 1.")
    by_label: dict[str | None, list[str]]
    if isinstance(entities, Mapping) and entities:
        by_label = {label: _checked(f"entities[{label!r}]", words) for label, words in entities.items()}
    else:
        by_label = {None: _checked("entities", entities)}
    settings = {**overrides, "seed": seed, "protect": {"words": list((protect or {}).get("words", ()))}}
    return Augmenter(by_label, n_variants, level, seed, settings, protect, str(pipeline))


def _checked(name: str, entities: Any) -> list[str]:
    is_list = isinstance(entities, list | tuple) and len(entities) > 0
    if not is_list or not all(isinstance(entity, str) and entity.strip() for entity in entities):
        raise SmertiError(
            f'{name} is {entities!r}. Give words or phrases as in ["sushi", "ice cream"], '
            'or by label as in {"GPE": ["Peru", "New Delhi"]}.'
        )
    for entity in entities:
        Settings(entity=entity)
    return list(dict.fromkeys(entities))


@dataclass
class Augmenter:
    """What an example yields depends on it and the settings alone, not on its place in the corpus or the epoch."""

    # Under `None` are the entities that suit any text.
    entities: dict[str | None, list[str]]
    n_variants: int
    level: float
    seed: int
    # For the pipeline's components.
    settings: dict[str, Any]
    protect: dict[str, Any] | None
    pipeline: str

    def __post_init__(self) -> None:
        self._cache: ExchangeCache | None = None
        self._examples_seen = 0
        self._unseen_labels = {label for label in self.entities if label is not None}

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        yield example
        gold = example.reference
        self._watch_labels(gold)
        orders = self._orders(gold)
        if not orders:
            return
        self._cache = self._cache or shared_cache(self.pipeline)
        texts = {gold.text}
        for order, edits in zip(orders, self._cache.edits_for(orders, self.settings), strict=True):
            new_gold = carry_over(gold, edits, order.settings["entity"])
            if new_gold.text not in texts and self._labels_hold(gold, new_gold):
                texts.add(new_gold.text)
                yield Example(input_like(example.predicted, new_gold, nlp), new_gold)

    def _orders(self, gold: Doc) -> list[Order]:
        text = gold.text
        rng = random.Random(f"{self.seed} {text}")
        if rng.random() >= self.level:
            return []
        spans = labelled_spans(gold)
        orders = []
        for original, entity in self._draw(gold, spans, rng):
            fixed = self._fixed(gold, [span for span in spans if original and _is_mention(span, original)])
            orders.append(
                Order(text, {"entity": entity, "instead_of": original.text if original else None}, fixed=fixed)
            )
        return orders

    def _draw(self, gold: Doc, spans: Sequence[Span], rng: random.Random) -> list[tuple[Span | None, str]]:
        """Distinct pairs of an OE, or `None` for the automatic choice, and an RE."""
        originals = {
            (span.label_, span.text.lower()): span
            for span in spans
            if span.label_ in self.entities and span.text.strip() and len(span.text) <= MAX_ENTITY_LENGTH
        }
        labels = [None, *(label for label, score in gold.cats.items() if score >= 0.5)]
        pools: list[tuple[Span | None, list[str]]] = [(span, self.entities[span.label_]) for span in originals.values()]
        pools += [(None, self.entities[label]) for label in labels if label in self.entities]
        pairs = [
            (original, entity)
            for original, entities in pools
            # One spare, since the OE itself may be on the list.
            for entity in rng.sample(entities, min(len(entities), self.n_variants + 1))
            if original is None or original.text.lower() != entity.lower()
        ]
        return rng.sample(pairs, min(len(pairs), self.n_variants))

    def _fixed(self, gold: Doc, mentions: Sequence[Span]) -> list[tuple[int, int]]:
        """The offsets of the tokens that must not change. These are the gold labels, not the pipeline's guesses."""
        if self.protect is None:
            spans = labelled_spans(gold)
        else:
            spans = [ent for ent in gold.ents if ent.label_ in self.protect.get("ents", ())]
            spans += [span for key in self.protect.get("spans", ()) for span in gold.spans.get(key, ())]
        indices = {token.i for span in spans for token in span} - {token.i for span in mentions for token in span}
        return [(gold[i].idx, gold[i].idx + len(gold[i])) for i in sorted(indices)]

    def _labels_hold(self, gold: Doc, new_gold: Doc) -> bool:
        """A span categoriser would learn a lost span as no span. A lost entity is only missing, if that was allowed."""
        spans_hold = all(len(new_gold.spans[key]) == len(group) for key, group in gold.spans.items())
        return spans_hold and (self.protect is not None or len(new_gold.ents) == len(gold.ents))

    def _watch_labels(self, gold: Doc) -> None:
        self._examples_seen += 1
        if self._unseen_labels:
            self._unseen_labels -= {*gold.cats, *(span.label_ for span in labelled_spans(gold))}
        if self._unseen_labels and self._examples_seen == LABEL_PATIENCE:
            logger.warning(
                "None of the first %d examples has the label %s, so its entities are not being used. "
                "The keys of the augmenter's entities must be entity, span or category labels of the corpus.",
                LABEL_PATIENCE,
                " or ".join(map(repr, sorted(self._unseen_labels))),
            )


def _is_mention(span: Span, original: Span) -> bool:
    return span.label == original.label and span.text.lower() == original.text.lower()


def input_like(predicted: Doc, new_gold: Doc, nlp: Language) -> Doc:
    """The model's input: from its tokenizer, unless the corpus hands it the gold tokens, as `gold_preproc` does."""
    if [token.text for token in predicted] == [token.text for token in nlp.make_doc(predicted.text)]:
        return nlp.make_doc(new_gold.text)
    return Doc(nlp.vocab, [token.text for token in new_gold], [bool(token.whitespace_) for token in new_gold])
