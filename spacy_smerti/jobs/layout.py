"""The columns of the output, settled by a first look at the input, so that a job that can't end never starts."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from ..core.errors import SmertiError
from ..files import NO_TEXT, Row, RowReader
from ..files.writers import TableWriter, Writer
from .task import Task
from .task_kinds import Order, Outcome

logger = logging.getLogger(__name__)

# What a bad row gains: its line and the reason, and the row as it stood if it couldn't be split into fields.
ERROR_COLUMNS = ("error", "raw_row")


def read_orders(task: Task, row: Row) -> tuple[list[Order], str | None]:
    """What a row asks for, or why it is a bad row."""
    if row.problem:
        return [], row.problem
    try:
        return task.orders(row), None
    except SmertiError as error:
        return [], str(error)


@dataclass(frozen=True)
class Layout:
    task: Task
    prefix: str = ""
    # Names that the input uses, and so the last columns can't.
    taken: frozenset[str] = frozenset()

    @property
    def source_columns(self) -> tuple[str, ...]:
        """What tells apart the results of one row, when it may have several."""
        has_several = self.task.orders_per_row * self.task.variants_per_order > 1
        return ("source_row", self.task.kind.goal_column, "variant") if has_several else ()

    def names(self, *, with_errors: bool) -> list[str]:
        names = (*self.task.kind.columns, *self.source_columns, *(ERROR_COLUMNS if with_errors else ()))
        return [self.prefix + name for name in names]

    def last_columns(self, keys: Iterable[str] = ()) -> dict[str, str]:
        """From each one's usual name, less the prefix, to the first like it that the input leaves free."""
        taken = {key.strip().casefold() for key in (*self.taken, *keys)}

        def free(usual: str) -> str:
            names = chain([usual], (f"{usual}_{number}" for number in count(2)))
            return next(name for name in names if name.casefold() not in taken)

        names = self.task.kind.last_columns
        return {name: free(self.prefix + name) for name in names if name not in self.source_columns}

    def added(self, outcome: Outcome, row: Row, number: int, variant: int, problem: str | None) -> dict[str, Any]:
        last = outcome.last_columns
        goal = last.get(self.task.kind.goal_column, outcome.goal)
        values = outcome.columns | dict(zip(self.source_columns, (number, goal, variant), strict=False))
        if problem:
            values |= zip(ERROR_COLUMNS, (f"line {row.line}: {problem}", None if row.fields else row.raw), strict=True)
        named = {self.prefix + name: value for name, value in values.items()}
        return named | {key: last[name] for name, key in self.last_columns(row.fields).items()}

    def refuse_clash(self, keys: Iterable[str], *, with_errors: bool) -> None:
        ours = {name.casefold() for name in self.names(with_errors=with_errors)}
        for key in keys:
            if key.strip().casefold() in ours:
                raise SmertiError(
                    f"The input has a column {key!r}, and the output needs that name. "
                    f"Rename the added columns, as in --prefix new_{self.prefix}"
                )


@dataclass(frozen=True)
class Survey:
    layout: Layout
    # None when only the start of a stream was seen.
    total_rows: int | None
    # Whether there are rows to run, and none of them has a goal.
    needs_goal: bool


def check_row(row: Row, is_bad: bool, layout: Layout, writer: Writer) -> None:
    """Refuse a row that the output would lose a part of."""
    if writer.holds_docs and row.doc is not None and not is_bad:
        layout.task.check_cats(row)
    if writer.has_columns:
        layout.refuse_clash(row.fields, with_errors=is_bad)
    if reason := writer.misfit(row.fields):
        raise SmertiError(f"Line {row.line} doesn't fit the output: {reason}. Write CSV or JSON Lines instead.")
    header = writer.columns.keys() - {*layout.last_columns().values()} if isinstance(writer, TableWriter) else None
    if header and (new := row.fields.keys() - header):
        raise SmertiError(
            f"Line {row.line} has the column {min(new)!r}, which the rows before it lacked, and the header is "
            "already written. Read from a file that doesn't change, not from a pipe, or write JSON Lines."
        )


def survey(reader: RowReader, rows: Iterable[Row], layout: Layout, writer: Writer, *, is_whole: bool) -> Survey:
    """Look over `rows`, which are all of the input or its start, and give a table's writer its columns."""
    task = layout.task
    if reader.header:
        reader.header.refuse_repeats(task.kind.row_settings)
    keys: dict[str, None] = {}
    taken = set(reader.header.labels if reader.header else ())
    total = bad = textless = 0
    has_goal = False
    for row in rows:
        orders, problem = read_orders(task, row)
        check_row(row, problem is not None, layout, writer)
        total += 1
        bad += problem is not None
        textless += problem == NO_TEXT
        has_goal = has_goal or any(map(task.has_goal, orders))
        taken.update(key for key in row.fields if any(name in key.casefold() for name in task.kind.last_columns))
        if isinstance(writer, TableWriter) or total == 1:
            keys.update(dict.fromkeys(row.fields))
    if total and textless == total:
        raise SmertiError(
            f"No row of {reader.name} has a text in {reader.text_fields[0]!r}. "
            f"Name its field with --text-field; the rows have: {', '.join(map(repr, list(keys)[:20])) or 'no fields'}."
        )
    most_results = total * task.orders_per_row * task.variants_per_order
    if writer.max_rows and most_results > writer.max_rows:
        raise SmertiError(
            f"The job may give {most_results:,} rows, and a sheet holds {writer.max_rows:,}. Write CSV instead."
        )
    layout = replace(layout, taken=frozenset(taken))
    for name, key in layout.last_columns().items():
        if writer.has_columns and key != layout.prefix + name:
            logger.warning("The input has its own column %s, which is kept. Ours is %s.", layout.prefix + name, key)
    if isinstance(writer, TableWriter):
        labels = reader.header.labels if reader.header else {key: key for key in keys}
        columns = {key: label for key, label in labels.items() if label or key in keys or not is_whole}
        with_errors = bad > 0 or not is_whole
        layout.refuse_clash(columns, with_errors=with_errors)
        added = [*layout.names(with_errors=with_errors), *layout.last_columns().values()]
        writer.columns = columns | {name: name for name in added}
    return Survey(layout, total if is_whole else None, needs_goal=total > bad and not has_goal)
