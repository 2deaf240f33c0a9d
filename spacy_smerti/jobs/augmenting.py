"""The task of `smerti augment`: each labelled text as it is, and then its new versions."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..files import Row
from ..files.docbins import pack_doc, unpack_doc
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
    keep_unchanged: bool = True

    @property
    def variants_per_order(self) -> int:
        return 1 + self.versions.n_variants

    def describe(self) -> dict[str, Any]:
        entities = hashlib.sha256(ascii(self.versions.pool.groups).encode()).hexdigest()
        drawing = {name: getattr(self.versions, name) for name in ("n_variants", "share", "seed")}
        return super().describe() | drawing | {self.kind.goals_name: entities}

    def orders(self, row: Row) -> list[Order]:
        return [Order(row.text, {})]

    def has_goal(self, order: Order) -> bool:
        return True

    def load(self, *, needs_goal: bool = False, keep_docs: bool = False) -> Callable:  # type: ignore[override]
        return partial(self._run, Task(EXCHANGING, (), self.settings, self.pipeline, self.gpu_id).load())

    def _run(self, driver: Driver, originals: Sequence[Order]) -> list[list[Outcome]]:
        golds = [unpack_doc(original.doc or b"", Vocab()) for original in originals]
        drawn = [self.versions.orders(gold) for gold in golds]
        batches = minibatch((order for orders in drawn for order in orders), BATCH_ORDERS)
        results = (result for batch in batches for [result] in driver(batch))
        return [
            [
                self.kind.outcome(original.text, "original")._replace(doc=original.doc),
                *sorted(map(partial(self._version, gold), orders, islice(results, len(orders))), key=_is_dropped),
            ]
            for original, gold, orders in zip(originals, golds, drawn, strict=True)
        ]

    def _version(self, gold: Doc, order: Order, result: Outcome) -> Outcome:
        if result.status != "ok":
            return result._replace(is_dropped=True)
        new_gold = labelled_version(gold, order, result.edits)
        if new_gold is None:
            return result._replace(status="bad_label", is_dropped=True)
        goal = ", ".join(dict.fromkeys(swap["new"] for swap in order.settings["swaps"]))
        outcome = self.kind.outcome(result.text, "ok", result.edits)
        return outcome._replace(goal=goal, doc=pack_doc(new_gold), score=result.score)


def _is_dropped(outcome: Outcome) -> bool:
    return outcome.is_dropped
