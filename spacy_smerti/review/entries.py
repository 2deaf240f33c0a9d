"""What a review is about: a job's results as plain data, and the name by which decisions know that job."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from ..core.edits import Edit, splice
from ..core.errors import SmertiError
from ..files.rows import plain_name
from ..files.writers import to_text, to_utf8

Subject = Literal["exchanges", "rewrites"]
SUGGESTION_COLUMN = "smerti_suggestion"
# The label that goes with a rewrite's text: none, if it failed.
LABEL_COLUMN = "rewritten_to"

# Well under what an xlsx cell holds, so that a text which was cut to fit one counts the same.
_TELLING_LENGTH = 10_000


class ReviewEntry(NamedTuple):
    # The original.
    text: str
    edits: Sequence[Edit]
    # The new entity, or a rewrite's target.
    goal: str | None
    status: str
    source: int | None
    variant: int | None
    score: float | None
    # The user's own columns, and those that the job added.
    fields: Mapping[str, Any] = {}
    added: Mapping[str, Any] = {}

    @property
    def new_text(self) -> str:
        return splice(self.text, self.edits)

    @property
    def suggestion(self) -> str | None:
        """The text that the job declined."""
        key = self.added_key(SUGGESTION_COLUMN)
        return (key and to_text(self.added[key])) or None

    def added_key(self, name: str) -> str | None:
        """A job's column may have a prefix, and a number."""
        return _find_added(tuple(self.added), name)


@lru_cache
def _find_added(keys: tuple[str, ...], name: str) -> str | None:
    return next((key for key in keys if re.search(rf"{plain_name(name)}\d*$", plain_name(key))), None)


class Table(NamedTuple):
    """What the rows of one job have in common."""

    subject: Subject
    result_column: str
    text_column: str = "text"
    edits_column: str = "edits"
    # From each column's key to its name in the header, if the format has one.
    labels: Mapping[str, str] = {}
    # Whether the user's columns are cells of a CSV file, which the formula guard leaves alone.
    is_delimited: bool = False


def plain_table(subject: Subject) -> Table:
    """For results that come from a program, and have no file."""
    return Table(subject, "rewritten" if subject == "rewrites" else "replaced")


def with_columns(entry: ReviewEntry, table: Table, suggestion: str | None = None) -> ReviewEntry:
    """Gives such a result the columns that a job would have written."""
    added = {
        table.result_column: entry.new_text,
        table.edits_column: [edit._asdict() for edit in entry.edits],
        "status": entry.status,
        "source_row": entry.source,
        LABEL_COLUMN if table.subject == "rewrites" else "replacement": entry.goal,
        "variant": entry.variant,
        "smerti_score": entry.score,
        **({SUGGESTION_COLUMN: suggestion} if suggestion else {}),
    }
    if clash := entry.fields.keys() & {table.text_column, *added}:
        raise SmertiError(f"columns has {min(clash)!r}, and the page needs that name. Rename the column.")
    return entry._replace(fields={**entry.fields, table.text_column: entry.text}, added=added)


class JobName:
    """Made from the new texts and their row numbers, less what a format may change: spacing, and the formula guard."""

    def __init__(self) -> None:
        self._rows = 0
        self._texts, self._cells = hashlib.sha256(), hashlib.sha256()

    def add(self, entry: ReviewEntry) -> None:
        self._rows += 1
        if text := _bare(entry.new_text):
            self._texts.update(b"%d %b\n" % (self._rows, text))
        self._cells.update(b" ".join(filter(None, map(_bare, entry.fields.values()))) + b"\n")

    def __str__(self) -> str:
        return self._texts.hexdigest()[:16]

    @property
    def in_browser(self) -> str:
        """A browser applies stored decisions unasked, so there the user's columns must match too."""
        return f"spacy-smerti:{self}:{self._cells.hexdigest()[:16]}"


def _bare(value: Any) -> bytes:
    return to_utf8("".join(to_text(value).split()).lstrip("'"))[:_TELLING_LENGTH]
