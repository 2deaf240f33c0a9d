"""The task of `smerti augment`: each labelled text as it is, and then its new versions."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from operator import attrgetter
from typing import Any, ClassVar

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..files import Row
from ..files.docbins import pack_doc, unpack_doc
from ..files.token_tags import TAGS, retagged, with_whole_words
from ..files.writers import OutputRow, Writer
from ..pipeline.component import Component
from . import loading
from .batches import BATCH_ORDERS
from .driver import Driver
from .task import Task
from .task_kinds import EXCHANGING, SCORE_COLUMN, Order, Outcome
from .versions import Versions, labelled_version

AUGMENTING = EXCHANGING._replace(
    row_settings=("swaps",), columns=("replaced", "edits", "status"), last_columns=(SCORE_COLUMN,)
)


@dataclass(frozen=True)
class Augmenting(Task):
    versions: Versions = field(kw_only=True)
    # Those of the entities to find in a text that has none.
    labels: Sequence[str] = ()
    has_originals: bool = True
    # The tags that numbers stand for.
    tag_names: Sequence[str] = ()
    keep_unchanged: bool = True
    is_line_for_line: ClassVar[bool] = False

    @property
    def variants_per_order(self) -> int:
        return 1 + self.versions.n_variants

    def describe(self) -> dict[str, Any]:
        entities = hashlib.sha256(ascii(self.versions.pool.groups).encode()).hexdigest()
        drawing = {name: getattr(self.versions, name) for name in ("n_variants", "share", "seed")}
        own = {name: getattr(self, name) for name in ("labels", "has_originals", "tag_names")}
        return super().describe() | drawing | own | {self.kind.goals_name: entities}

    def orders(self, row: Row) -> list[Order]:
        return [Order(row.text, {"is_split": TAGS in row.fields})]

    def has_goal(self, order: Order) -> bool:
        return True

    def written(self, record: OutputRow, writer: Writer) -> OutputRow:
        row = record.row
        if TAGS not in row.fields:
            return record
        if writer.holds_docs:
            return record._replace(row=replace(row, fields={"text": row.text} | row.fields))
        version = unpack_doc(record.doc, Vocab()) if record.doc and record.text != row.text else None
        changed = retagged(row, version, self.tag_names)
        own = row if version is None else replace(row, fields=row.fields | changed, raw=None)
        return record._replace(row=own, changed=changed)

    def load(self, *, needs_goal: bool = False, keep_docs: bool = False) -> Callable:  # type: ignore[override]
        nlp = loading.load_pipeline(self.pipeline, self.gpu_id)
        return partial(self._run, nlp, Task(EXCHANGING, (), self.settings).drive(nlp))

    def _run(self, nlp: Language, driver: Driver, originals: Sequence[Order]) -> list[list[Outcome]]:
        given: list[Any] = [
            unpack_doc(original.doc, Vocab()) if original.doc else original.text for original in originals
        ]
        golds = _with_entities(given, lambda: nlp, self.labels) if self.labels else given
        drawn = [self.versions.orders(gold) for gold in golds]
        batches = minibatch((order for orders in drawn for order in orders), BATCH_ORDERS)
        results = (result for batch in batches for [result] in driver(batch))
        outcomes = []
        for original, gold, orders in zip(originals, golds, drawn, strict=True):
            kept = self.kind.outcome(original.text, "original")._replace(doc=pack_doc(gold))
            versions = map(partial(self._version, original, gold), orders, islice(results, len(orders)))
            outcomes.append([*([kept] if self.has_originals else []), *sorted(versions, key=attrgetter("is_dropped"))])
        return outcomes

    def _version(self, original: Order, gold: Doc, order: Order, result: Outcome) -> Outcome:
        if result.status != "ok":
            return result._replace(is_dropped=True)
        new_gold = labelled_version(gold, order, result.edits)
        if new_gold is None:
            return result._replace(status="bad_label", is_dropped=True)
        if original.settings["is_split"]:
            new_gold = with_whole_words(new_gold)
        goal = ", ".join(dict.fromkeys(swap["new"] for swap in order.settings["swaps"]))
        outcome = self.kind.outcome(result.text, "ok", result.edits)
        return outcome._replace(goal=goal, doc=pack_doc(new_gold), score=result.score)


def golds_of(rows: Iterable[Row], pipeline: str | None, gpu_id: int | None, *, finds_entities: bool) -> Iterator[Doc]:
    """The pipeline loads at the first text that needs it."""
    load = cache(partial(loading.load_pipeline, pipeline, gpu_id))
    given = (row.text if row.doc is None else row.doc for row in rows if not row.problem)
    batch: list[Any]
    for batch in minibatch(given, BATCH_ORDERS):
        yield from _with_entities(batch, load) if finds_entities else batch


def _with_entities(given: Sequence[Doc | str], load: Callable[[], Language], labels: Sequence[str] = ()) -> list[Doc]:
    """What has no labels gains the pipeline's entities: those of `labels`, or else all."""
    docs = [_bare_doc(each, load()) if isinstance(each, str) else each for each in given]
    bare = [doc for doc in docs if len(doc) and not doc.has_annotation("ENT_IOB") and not doc.spans]
    if bare:
        nlp = load()
        ours = [name for name, pipe in nlp.pipeline if isinstance(pipe, Component)]
        with nlp.memory_zone():
            for doc, read in zip(bare, nlp.pipe((doc.text for doc in bare), disable=ours), strict=True):
                found = [ent for ent in read.ents if not labels or ent.label_ in labels]
                spans = (doc.char_span(ent.start_char, ent.end_char, ent.label_) for ent in found)
                doc.set_ents([span for span in spans if span is not None])
    return docs


def _bare_doc(text: str, nlp: Language) -> Doc:
    """With a vocabulary of its own, so that the pipeline's doesn't grow."""
    with nlp.memory_zone():
        tokens = nlp.make_doc(text)
        return Doc(Vocab(), [token.text for token in tokens], [bool(token.whitespace_) for token in tokens])
