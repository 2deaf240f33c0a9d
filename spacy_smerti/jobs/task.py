"""What the job runner asks of a command."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from ..core.edits import Edit
from ..files import Row
from ..review.markup import Subject


class Request(NamedTuple):
    text: str
    # Values for the extensions on `doc._`.
    extensions: Mapping[str, Any]
    # The input's own Doc, packed, when it is a .spacy file.
    doc: bytes | None = None


class Result(NamedTuple):
    text: str
    status: str
    edits: Sequence[Edit]
    # What the text was steered toward, such as the replacement entity.
    goal: str | None
    # The values of the task's `columns`.
    columns: dict[str, Any]
    doc: bytes | None = None


# From a batch of requests to the variants of each, best first.
Engine = Callable[[Sequence[Request]], list[list[Result]]]


class Task(Protocol):
    """It is sent to each worker, so it must pickle, and load nothing before `load`."""

    # What the review page calls the results.
    subject: ClassVar[Subject]
    # The columns that each output row gains, and the one that names the goal when a row has several results.
    columns: ClassVar[tuple[str, ...]]
    goal_column: ClassVar[str]
    # The input's columns that `requests` reads.
    row_settings: ClassVar[tuple[str, ...]]

    @property
    def requests_per_row(self) -> int: ...

    @property
    def variants_per_request(self) -> int: ...

    def describe(self) -> dict[str, Any]:
        """All that the results depend on but the input, as JSON data. A resumed job must match it."""

    def requests(self, row: Row) -> list[Request]:
        """What to do with a row. A `SmertiError` makes it a bad row."""

    def has_goal(self, request: Request) -> bool: ...

    def unchanged(self, text: str, status: str) -> Result:
        """The result for a text that wasn't run."""

    def load(self, *, needs_goal: bool, keep_docs: bool) -> Engine:
        """Load the pipeline. With `needs_goal` no request has one, so the pipeline must have its own."""
