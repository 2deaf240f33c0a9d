"""Writing a file or a folder aside, so that it gets its name only when it is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def drafted(target: Path, *, draft: Path | None = None, replace_folder: bool = False) -> Iterator[Path]:
    """Give a free path to write to. It becomes `target` if the block ends well, and is removed if not.

    The draft's usual name is fixed, so that the next run takes over what a killed one left. Writers that may run at
    the same time each name their own `draft`. Only `replace_folder` lets it replace a folder that holds anything.
    """
    draft = draft or target.with_name(f".{target.name}.part")
    _remove(draft)
    try:
        yield draft
        for path in filter(Path.is_file, [draft, *draft.rglob("*")]):
            # Windows syncs only a file that is open for writing.
            with path.open("r+b" if os.name == "nt" else "rb") as file:
                os.fsync(file.fileno())
        if replace_folder:
            shutil.rmtree(target, ignore_errors=True)
        draft.replace(target)
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
