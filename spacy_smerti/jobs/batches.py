"""Cutting rows into batches, and turning a batch into the bytes of its output rows."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ..core.errors import SmertiError
from ..files import Row
from ..files.docbins import pack_doc
from ..files.rows import TEXT_TOO_LONG
from ..files.writers import OutputRow, Writer, to_json, to_utf8
from ..review.entries import ReviewEntry
from .layout import Layout, check_row, read_orders
from .task_kinds import Order, Outcome

# Larger batches waste less of a model's pass on padding; smaller ones lose less to a kill.
BATCH_ORDERS = 64
# Ends a batch of long texts early, as the parser's memory grows with the characters that it is given at once.
BATCH_CHARACTERS = 50_000
# A batch that kills this many workers in a row is the cause, not a bystander.
MAX_ATTEMPTS = 3
# Only the commonest are counted on, since the record is written after every batch.
MAX_STALE_WORDS = 2_000


class Item(NamedTuple):
    # Counts the input's rows from 1.
    number: int
    row: Row
    orders: list[Order]
    problem: str | None
    doc: bytes | None


class Batch(NamedTuple):
    items: list[Item]
    # Of every row up to the last of this batch.
    input_digest: str


@dataclass
class Progress:
    # The number of the last row that is done, and the digest of the input up to it.
    rows: int = 0
    input_digest: str = ""
    statuses: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    # How many results were "scored", are "low" and yet ok, were "declined" for their score, or "left out" as unchanged.
    scores: Counter[str] = field(default_factory=Counter)
    stale: Counter[str] = field(default_factory=Counter)

    def add(self, done: "Progress") -> None:
        self.rows, self.input_digest = done.rows, done.input_digest
        self.statuses.update(done.statuses)
        self.notes.update(done.notes)
        self.scores.update(done.scores)
        self.stale = Counter(dict((self.stale + done.stale).most_common(MAX_STALE_WORDS)))


@dataclass
class Done(Progress):
    """A finished batch, with the counts of its own rows."""

    output: bytearray = field(default_factory=bytearray)
    # For the review page: each result's `ReviewEntry`, as a line of JSON.
    review: bytearray = field(default_factory=bytearray)
    problems: list[str] = field(default_factory=list)


def make_batches(rows: Iterable[Row], layout: Layout, writer: Writer) -> Iterator[Batch]:
    """The cuts depend on the rows alone. Padding moves a model's scores a little, so other cuts may give other text."""
    digest = hashlib.sha256()
    items: list[Item] = []
    characters = 0
    task = layout.task
    for number, row in enumerate(rows, 1):
        orders, problem = read_orders(task, row)
        check_row(row, problem is not None, layout, writer)
        if writer.max_rows and number * task.orders_per_row * task.variants_per_order > writer.max_rows:
            raise SmertiError(f"The job may give more than the {writer.max_rows:,} rows of a sheet. Write CSV instead.")
        doc = None if row.doc is None else pack_doc(row.doc)
        digest.update(ascii((row.line, row.fields, row.raw)).encode() + (doc or b""))
        items.append(Item(number, replace(row, doc=None), [each._replace(doc=doc) for each in orders], problem, doc))
        characters += len(row.raw or row.text) if problem else len(row.text) * len(orders)
        if len(items) * task.orders_per_row >= BATCH_ORDERS or characters >= BATCH_CHARACTERS:
            yield Batch(items, digest.hexdigest())
            items, characters = [], 0
    if items:
        yield Batch(items, digest.hexdigest())


def deadly_batch_error(batch: Batch) -> SmertiError:
    return SmertiError(
        f"{MAX_ATTEMPTS} workers in a row died on the rows from line {batch.items[0].row.line}, "
        "perhaps for lack of memory. Run the same command with --resume and fewer --workers."
    )


@dataclass
class Work:
    """What each worker does. It loads the pipeline at its first batch, once."""

    layout: Layout
    writer: Writer
    needs_goal: bool
    keep_docs: bool
    keep_review: bool

    @cached_property
    def _driver(self) -> Callable[[list[Order]], list[list[Outcome]]]:
        return self.layout.task.load(needs_goal=self.needs_goal, keep_docs=self.keep_docs)

    def __call__(self, batch: Batch) -> Done:
        answers = self._run([order for item in batch.items for order in item.orders])
        done = Done(batch.items[-1].number, batch.input_digest)
        task = self.layout.task
        for item in batch.items:
            before = done.statuses.total()
            if item.problem:
                done.problems.append(f"line {item.row.line}: {item.problem}")
                result = task.kind.outcome(item.row.text, "too_long" if item.problem == TEXT_TOO_LONG else "error")
                self._add(done, item, result._replace(doc=item.doc), 1)
            for _ in item.orders:
                for variant, result in enumerate(next(answers), 1):
                    self._add(done, item, self._fitted(done, item, result), variant)
            if task.is_line_for_line and not self.writer.has_columns:
                self._pad(done, item, task.orders_per_row * task.variants_per_order - (done.statuses.total() - before))
        return done

    def _pad(self, done: Done, item: Item, count: int) -> None:
        """Every row gets as many lines of plain text, since only its place tells which row a line answers."""
        done.output += b"\n" * count
        if self.keep_review:
            blank = ReviewEntry("", [], None, "", item.number, None, None)
            done.review += (to_utf8(to_json(blank)) + b"\n") * count

    def _run(self, orders: list[Order]) -> Iterator[list[Outcome]]:
        # One row with a long list of entities is more than a batch.
        longest = max((len(order.text) for order in orders), default=0)
        is_one_row = self.layout.task.orders_per_row >= len(orders)
        step = max(1, min(BATCH_ORDERS, BATCH_CHARACTERS // (longest + 1)) if is_one_row else len(orders))
        for start in range(0, len(orders), step):
            yield from self._driver(orders[start : start + step])

    def _fitted(self, done: Done, item: Item, result: Outcome) -> Outcome:
        if reason := self.writer.misfit(result.columns):
            done.problems.append(f"line {item.row.line}: {reason}; write CSV or JSON Lines to run this text")
            return self.layout.task.kind.outcome(item.row.text, "too_long")._replace(goal=result.goal)
        return result

    def _add(self, done: Done, item: Item, result: Outcome, variant: int) -> None:
        if result.is_dropped:
            done.statuses[f"dropped as {result.status}"] += 1
            return
        is_low, is_declined = result.has_low_score and result.status == "ok", result.status == "no_fit"
        done.scores.update(scored=int(result.score is not None), low=int(is_low), declined=int(is_declined))
        done.stale.update(result.stale if variant == 1 else ())
        # The rows' own swaps may be too many to count one by one.
        if result.cause and (self.layout.task.swaps or "instead_of" in self.layout.task.settings):
            done.notes[f"are not_found, as {result.cause}"] += 1
        if self.keep_docs and not self.layout.task.keep_unchanged and result.text == item.row.text:
            done.statuses[result.status] += 1
            done.scores["left out"] += 1
            return
        if self.layout.task.is_line_for_line and not self.writer.has_columns and result.status != "ok":
            # Plain text has no status to tell an unchanged text from a result by.
            item, result = item._replace(row=Row(item.row.line)), result._replace(text="", edits=())
        added = self.layout.added(result, item.row, item.number, variant, item.problem)
        is_first = item.number == 1 and not done.statuses
        record = self.layout.task.written(OutputRow(item.row, added, result.text, result.doc), self.writer)
        data, note = self.writer.encode(record, is_first)
        done.output += data
        done.statuses[result.status] += 1
        if note:
            done.notes[note] += 1
        if self.keep_review:
            # As the output has it, since that is how decisions know their job.
            text = item.row.text or ("" if item.row.fields else item.row.raw or "")
            shown = result.edits, result.goal, result.status, item.number, variant, result.shown_score
            done.review += to_utf8(to_json(ReviewEntry(text, *shown, self.writer.copied(item.row), added))) + b"\n"
