"""The folder in which an unfinished job keeps its rows, and the record of how many of them are whole."""

from __future__ import annotations

import json
import os
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..core.drafts import drafted
from ..core.errors import SmertiError
from .batches import Done, Progress
from .task import VERSION_KEY

# Raise it when the files change, or how batches are cut.
CHECKPOINT_FORMAT = 3
_OWN_FILES = {"rows", "review", "state.json", "state.new", "whole", "lock"}


def partial_folder(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class JobCheckpoint:
    """Only what `state.json` vouches for counts: whatever a kill or a full disk left beyond that is cut off."""

    def __init__(self, output: Path, description: dict[str, Any], *, resume: bool) -> None:
        self._output = output
        self.folder = folder = partial_folder(output)
        self.rows_path = folder / "rows"
        self.review_path = folder / "review"
        # Where the finished output is put together before it takes its name.
        self.whole_path = folder / "whole"
        self.progress = Progress()
        self._state_path = folder / "state.json"
        self._description = json.loads(json.dumps(description))
        self._resume = resume
        self._lock = FileLock(folder / "lock", timeout=0)

    def __enter__(self) -> JobCheckpoint:
        if self.folder.exists() and not (self.folder.is_dir() and set(os.listdir(self.folder)) <= _OWN_FILES):
            raise SmertiError(f"{self.folder} is where this job would keep its progress. Move it, or rename --output.")
        self.folder.mkdir(exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise SmertiError(f"Another job is writing {self.folder}. Wait for it, or rename --output.") from None
        try:
            sizes = self._restore() if self._state_path.exists() else [0, 0]
            for path, size in zip((self.rows_path, self.review_path), sizes, strict=True):
                with path.open("ab") as file:
                    file.truncate(size)
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None or not self.progress.rows:
            # First, so that a kill in the middle leaves nothing that claims to be resumable.
            self._state_path.unlink(missing_ok=True)
            self._lock.release()
            # Beside an older output the folder stays, so that --resume doesn't take that for this job's.
            if error_type is None or not self._output.exists():
                shutil.rmtree(self.folder, ignore_errors=True)
        else:
            self._lock.release()

    def append(self, done: Done) -> None:
        sizes = [_append(self.rows_path, done.output), _append(self.review_path, done.review)]
        self.progress.add(done)
        state = {"format": CHECKPOINT_FORMAT, "job": self._description, "sizes": sizes, **vars(self.progress)}
        with drafted(self._state_path, draft=self.folder / "state.new") as draft:
            draft.write_bytes(json.dumps(state).encode())

    def _restore(self) -> list[int]:
        afresh = f"delete {self.folder} to start again"
        if not self._resume:
            raise SmertiError(f"{self.folder} holds an unfinished job. Add --resume to its command, or {afresh}.")
        try:
            state = json.loads(self._state_path.read_bytes())
            old, new = state.get("job", {}), self._description
            if state["format"] != CHECKPOINT_FORMAT or old.get(VERSION_KEY) != new.get(VERSION_KEY):
                raise SmertiError(f"Another version of spacy-smerti began this job. Finish it with that, or {afresh}.")
            if changed := sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key)):
                raise SmertiError(
                    f"The unfinished job differs in: {', '.join(changed)}. Repeat its command exactly, or {afresh}."
                )
            rows_size, review_size = state["sizes"]
            if self.rows_path.stat().st_size < rows_size or self.review_path.stat().st_size < review_size:
                raise ValueError("rows are missing")
            counts = [Counter(state[name]) for name in ("statuses", "notes", "scores", "stale")]
            self.progress = Progress(state["rows"], state["input_digest"], *counts)
        except SmertiError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, FileNotFoundError) as error:
            raise SmertiError(f"The record of the unfinished job is damaged ({error}); {afresh}.") from error
        return [rows_size, review_size]


def _append(path: Path, data: bytes | bytearray) -> int:
    with path.open("ab") as file:
        if data:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return file.tell()
