"""Checks on where a job reads and writes, made before any work is done."""

import os
import stat
import sys
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import SmertiError
from ..files.reader import STANDARD_STREAM
from .checkpoint import partial_folder
from .input_watch import stamps


def is_stream(name: str) -> bool:
    """Standard input or output, a pipe or a device: it passes once, and can't be renamed."""
    if name in (STANDARD_STREAM, "/dev/stdin", "/dev/stdout", "/dev/stderr"):
        return True
    return os.path.exists(name) and not (os.path.isfile(name) or os.path.isdir(name))


def is_folder(name: str) -> bool:
    return name != STANDARD_STREAM and (name.endswith(("/", os.sep)) or os.path.isdir(name))


def is_finished(input: str, output: str, page: str | None) -> bool:
    """Whether the output is whole, was written after the input, and has no unfinished job beside it."""
    if is_stream(output) or partial_folder(Path(output).resolve()).exists() or (page and not os.path.isfile(page)):
        return False
    is_readable = is_stream(input) or os.path.exists(input)
    read = max((time for time, _ in stamps(input)), default=0)
    return is_readable and any(size and time > read for time, size in stamps(output))


def check_paths(inputs: Sequence[str], output: str, page: str | None) -> None:
    if page is not None and (not page or is_stream(page) or is_folder(page)):
        raise SmertiError(f"--html needs the name of a file, such as review.html, not {page!r}.")
    targets = [output, *([page] if page else [])]
    for target in targets:
        for source in inputs:
            if _is_same_file(source, target) or _lies_in(target, source):
                shown = "Standard output" if target == STANDARD_STREAM else target
                raise SmertiError(f"{shown} is, or is inside, an input of this job. Write to another path.")
        if not is_stream(target) and not os.access(parent := Path(target).resolve().parent, os.W_OK):
            raise SmertiError(f"Can't write {target}: the folder {parent} is missing or read-only. Choose another.")
    if page and (_lies_in(page, output) or _is_same_file(page, output)):
        raise SmertiError(f"--html {page} is, or is inside, the output. Give it a path of its own.")
    if is_stream(output):
        return
    folder = partial_folder(Path(output).resolve())
    if any(_lies_in(name, str(folder)) for name in [*inputs, *targets[1:]]):
        raise SmertiError(f"{folder} is deleted when the job ends. Keep inputs and the review page elsewhere.")
    if is_folder(output) and Path(output).exists() and (not Path(output).is_dir() or os.listdir(output)):
        raise SmertiError(f"{output} is not an empty folder. Give a file's name, or a new folder for .spacy shards.")


def refuse_overwriting(inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    for path in filter(Path.exists, inputs):
        if any(output.exists() and output.samefile(path) for output in outputs):
            raise SmertiError(f"{path} is an input, and would be overwritten. Choose another --output.")


def _lies_in(inner: str, outer: str) -> bool:
    return not is_stream(inner) and not is_stream(outer) and Path(inner).resolve().is_relative_to(Path(outer).resolve())


def _is_same_file(source: str, target: str) -> bool:
    """Sees through links, and through a shell's `<` and `>>`."""
    try:
        first = os.stat(sys.stdin.fileno() if source == STANDARD_STREAM else source)
        # sys.stdout may have been pointed elsewhere, to keep stray prints out of the results.
        second = os.stat(1 if target == STANDARD_STREAM else target)
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)
