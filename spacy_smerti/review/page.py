"""Writing the review page to a file, a row at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from ..core.drafts import drafted
from ..core.edits import Edit
from ..core.errors import SmertiError
from ..core.markup import render_row
from .markup import Subject, page_frame


class ReviewPage:
    """A self-contained page. It appears at `path` when the `with` block ends well, and otherwise not at all."""

    def __init__(self, path: str | os.PathLike[str], *, subject: Subject = "exchanges") -> None:
        self._before, self._after = page_frame(subject)
        self._path = Path(path)

    def __enter__(self) -> ReviewPage:
        with self._explained(), ExitStack() as stack:
            if self._path.exists() and not self._path.is_file():
                raise SmertiError(f"{self._path} is a folder or a device. Name a file for the review page.")
            draft = stack.enter_context(drafted(Path(os.path.realpath(self._path))))
            self._file = draft.open("x", encoding="utf-8", newline="\n")
            stack.callback(self._abandon)
            self._file.write(self._before)
            self._stack = stack.pop_all()
        return self

    def add(
        self, *, text: str, edits: Iterable[Edit], entity: str | None, status: str, source: int | None = None
    ) -> None:
        """Add one result: `text` is the original, `entity` the new entity or a rewrite's target, and `source` the
        number of the row that it came from.
        """
        row = render_row(text, edits, entity, status, source)
        with self._explained():
            self._file.write(row)

    def __exit__(self, error_type: type[BaseException] | None, *details: Any) -> None:
        if error_type:
            self._stack.__exit__(error_type, *details)
            return
        with self._explained(), self._stack:
            self._file.write(self._after)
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
