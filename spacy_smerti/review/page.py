"""Writing the review page to a file, a row at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.edits import Edit
from ..core.errors import SmertiError
from ..core.markup import render_row
from .markup import Subject, page_frame


class ReviewPage:
    """A self-contained page. It appears at `path` when the `with` block ends well, and otherwise not at all."""

    def __init__(self, path: str | os.PathLike[str], *, subject: Subject = "exchanges") -> None:
        self._before, self._after = page_frame(subject)
        self._path = Path(path)
        self._target = Path(os.path.realpath(path))
        # A fixed name, so that the next run takes over what a killed one left.
        self._draft = self._target.parent / f".{self._target.name}.part"

    def __enter__(self) -> ReviewPage:
        with self._explained():
            if self._path.exists() and not self._path.is_file():
                raise SmertiError(f"{self._path} is a folder or a device. Name a file for the review page.")
            self._draft.unlink(missing_ok=True)
            self._file = self._draft.open("x", encoding="utf-8", newline="\n")
            self._file.write(self._before)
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

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._publish()
        finally:
            # On a full disk closing fails too, and would hide the first error.
            with suppress(OSError):
                self._file.close()
            self._draft.unlink(missing_ok=True)

    def _publish(self) -> None:
        with self._explained():
            self._file.write(self._after)
            self._file.flush()
            os.fsync(self._file.fileno())
            self._file.close()
            self._draft.replace(self._target)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SmertiError(
                f"The review page {self._path} can't be written: {error.strerror or error}. "
                "Choose a folder that exists, that you may write to and that has room."
            ) from error
