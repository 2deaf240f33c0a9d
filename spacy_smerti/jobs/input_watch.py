"""Noticing that an input was saved anew while it was being read."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from ..core.errors import SmertiError
from ..files.docbins import find_shards
from ..files.reader import STANDARD_STREAM

T = TypeVar("T")


class InputWatch:
    def __init__(self, path: str, fix: str) -> None:
        self._path, self._fix = path, fix
        self._first = stamps(path)

    def check(self) -> None:
        if stamps(self._path) != self._first:
            name = "The file on standard input" if self._path == STANDARD_STREAM else self._path
            raise SmertiError(f"{name} was changed or moved while it was being read.{self._fix}")

    def over(self, items: Iterable[T]) -> Iterator[T]:
        """Only what was read before any change gets through. A change also explains an early end, or an error."""
        try:
            for item in items:
                self.check()
                yield item
        except SmertiError:
            self.check()
            raise
        self.check()


def stamps(path: str) -> list[tuple[int, int]]:
    """When each file of an input was last written, and its size. A pipe has none."""
    try:
        files: list = [sys.stdin.fileno()] if path == STANDARD_STREAM else find_shards(Path(path))
        return [(each.st_mtime_ns, each.st_size) for each in map(os.stat, files) if stat.S_ISREG(each.st_mode)]
    except (OSError, ValueError):
        return []
