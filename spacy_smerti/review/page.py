"""Writing the review page to a file, a row at a time."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from ..core.drafts import drafted
from ..core.edits import Edit
from ..core.errors import SmertiError
from ..core.segments import checked_edits
from .entries import ReviewEntry, Subject, Table, plain_table, with_columns
from .markup import PageMarkup


class PageFile:
    """The page for rows that already have their columns."""

    def __init__(self, path: str | os.PathLike[str], table: Table) -> None:
        self.table = table
        self._markup = PageMarkup(table)
        self._path = Path(path)

    def __enter__(self) -> Self:
        with self._explained(), ExitStack() as stack:
            if self._path.exists() and not self._path.is_file():
                raise SmertiError(f"{self._path} is a folder or a device. Name a file for the review page.")
            draft = stack.enter_context(drafted(Path(os.path.realpath(self._path))))
            self._file = draft.open("x", encoding="utf-8", newline="\n")
            stack.callback(self._abandon)
            self._file.write(self._markup.start())
            self._stack = stack.pop_all()
        return self

    def write(self, entry: ReviewEntry) -> None:
        row = self._markup.row(entry)
        with self._explained():
            self._file.write(row)

    def __exit__(self, error_type: type[BaseException] | None, *details: Any) -> None:
        if error_type:
            self._stack.__exit__(error_type, *details)
            return
        with self._explained(), self._stack:
            self._file.write(self._markup.end())
            self._file.close()

    def _abandon(self) -> None:
        # On a full disk closing fails too, and would hide the first error.
        with suppress(OSError):
            self._file.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SmertiError(
                f"The review page {self._path} can't be written: {error.strerror or error}. "
                "Choose a folder that exists, that you may write to and that has room."
            ) from error


class ReviewPage(PageFile):
    """A self-contained page. It appears at `path` when the `with` block ends well, and otherwise not at all."""

    def __init__(self, path: str | os.PathLike[str], *, subject: Subject = "exchanges") -> None:
        super().__init__(path, plain_table(subject))

    def add(
        self,
        *,
        text: str,
        edits: Iterable[Edit],
        entity: str | None,
        status: str,
        source: int | None = None,
        variant: int | None = None,
        score: float | None = None,
        columns: Mapping[str, Any] | None = None,
        suggestion: str | None = None,
    ) -> None:
        """Add one result: `text` is the original, `entity` the new entity or a rewrite's target, `source` the
        number of the row that it came from, `columns` that row's other values, and `suggestion` a declined text.
        """
        score = None if score is None else float(score)
        entry = ReviewEntry(text, checked_edits(text, edits), entity, status, source, variant, score, columns or {})
        self.write(with_columns(entry, self.table, suggestion))
