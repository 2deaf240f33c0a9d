"""Where finished batches go: a file that gets its name only when it is whole, or a stream."""

import gzip
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..core.drafts import drafted
from ..core.edits import Edit
from ..core.errors import SmertiError
from ..files.reader import STANDARD_STREAM
from ..files.terminal import Terminal
from ..files.writers import Writer
from ..review.entries import ReviewEntry
from ..review.page import PageFile
from .batches import Done, Progress
from .checkpoint import JobCheckpoint
from .paths import is_folder, is_stream


class Output(NamedTuple):
    progress: Progress
    append: Callable[[Done], None]


@contextmanager
def file_output(
    name: str, writer: Writer, page: PageFile | None, description: dict[str, Any], *, resume: bool
) -> Iterator[Output]:
    with JobCheckpoint(Path(name).resolve(), description, resume=resume) as checkpoint:

        def append(done: Done) -> None:
            checkpoint.append(_started(done, writer, checkpoint.progress))

        yield Output(checkpoint.progress, append)
        with checkpoint.rows_path.open("ab") as spool:
            spool.write(_ending(writer, checkpoint.progress))
        if page:
            with checkpoint.review_path.open("rb") as review:
                _write_page(review, page)
        with checkpoint.rows_path.open("rb") as rows:
            _convert_to_file(name, writer, rows, checkpoint.whole_path)


def write_whole(name: str, writer: Writer, rows: IO[bytes], standard_output: IO[bytes]) -> None:
    """For rows that are all encoded already, and need a checkpoint only to keep out of another job's way."""
    if not is_stream(name):
        with JobCheckpoint(Path(name).resolve(), {}, resume=False) as checkpoint:
            _convert_to_file(name, writer, rows, checkpoint.whole_path)
        return
    with opened_stream(name, writer, standard_output) as stream, _compressed(stream, name) as target:
        writer.convert(rows, target)


@contextmanager
def opened_stream(name: str, writer: Writer, standard_output: IO[bytes]) -> Iterator[IO[bytes]]:
    with nullcontext(standard_output) if name == STANDARD_STREAM else _opened_device(name) as stream:
        if stream.isatty() and not writer.is_streamable:
            raise SmertiError("A terminal can't show xlsx, Parquet or .spacy. Give --output a file.")
        yield stream


@contextmanager
def _opened_device(name: str) -> Iterator[Any]:
    with open(name, "a") as file:
        yield Terminal(file) if file.isatty() else file.buffer


def _convert_to_file(name: str, writer: Writer, rows: IO[bytes], draft: Path) -> None:
    path = Path(name).resolve()
    with drafted(path, draft=draft) as whole:
        if is_folder(name):
            whole.mkdir()
            writer.convert_to_folder(rows, whole)
        else:
            with whole.open("wb") as file, _compressed(file, name) as target:
                writer.convert(rows, target)
        if path.exists():
            shutil.copymode(path, whole)


@contextmanager
def stream_output(stream: IO[bytes], name: str, writer: Writer, page: PageFile | None) -> Iterator[Output]:
    progress = Progress()
    with ExitStack() as stack:
        target = stack.enter_context(_compressed(stream, name))
        spool = target if writer.is_streamable else stack.enter_context(tempfile.TemporaryFile())
        review = stack.enter_context(tempfile.TemporaryFile())

        def append(done: Done) -> None:
            spool.write(_started(done, writer, progress).output)
            spool.flush()
            review.write(done.review)
            progress.add(done)

        yield Output(progress, append)
        spool.write(_ending(writer, progress))
        if not writer.is_streamable:
            spool.seek(0)
            writer.convert(spool, target)
        if page:
            review.seek(0)
            _write_page(review, page)
    stream.flush()


def _started(done: Done, writer: Writer, progress: Progress) -> Done:
    """The header waits for the first batch, so that a pipeline that doesn't load leaves no output."""
    if not progress.rows:
        done.output[:0] = writer.start()
    return done


def _ending(writer: Writer, progress: Progress) -> bytes:
    return (b"" if progress.rows else writer.start()) + writer.end()


def _compressed(file: IO[bytes], name: str) -> Any:
    is_gzip = name.lower().endswith(".gz")
    # With no name and no time in it, the same rows give the same bytes.
    return gzip.GzipFile(filename="", mode="wb", fileobj=file, mtime=0) if is_gzip else nullcontext(file)


def _write_page(review: IO[bytes], page: PageFile) -> None:
    with page:
        for line in review:
            text, edits, *rest = json.loads(line)
            page.write(ReviewEntry(text, [Edit(*edit) for edit in edits], *rest))
