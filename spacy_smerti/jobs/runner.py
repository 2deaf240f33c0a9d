"""A job from end to end: look the input over, run its batches, and write them out in order."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from ..core.errors import BackendError, SmertiError
from ..files import Row, RowReader
from ..files.formats import FORMATS, format_from_name
from ..files.output_formats import make_writer
from ..files.reader import STANDARD_STREAM
from ..files.writers import TableWriter, Writer
from ..review.entries import Table
from ..review.page import PageFile
from .batches import BATCH_ORDERS, Batch, Done, Progress, Work, make_batches
from .input_watch import InputWatch
from .layout import Layout, Survey, survey
from .outputs import Output, file_output, opened_stream, stream_output
from .paths import check_paths, is_folder, is_stream
from .task import Task

logger = logging.getLogger(__name__)

# Takes the work and the batches, and gives each batch's result, in order.
Executor = Callable[[Work, Iterable[Batch]], Generator[Done, None, None]]
# Told the number of rows done and the total, if it is known, at the start and after each batch.
Reporter = Callable[[int, int | None], None]

# The rest are not logged, so that a broken file doesn't flood the terminal.
MAX_LOGGED_PROBLEMS = 20


@dataclass(frozen=True)
class Job:
    task: Task
    input: str
    output: str = STANDARD_STREAM
    text_field: str = "text"
    input_format: str | None = None
    output_format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    prefix: str = ""
    formula_guard: bool = True
    html: str | None = None
    resume: bool = False
    reader: Callable[..., RowReader] = RowReader
    writer: Callable[..., Writer] = make_writer

    def open_input(self) -> RowReader:
        return self.reader(
            self.input,
            text_fields=[self.text_field],
            format=self.input_format,
            encoding=self.encoding,
            sheet=self.sheet,
            # So that each line of the output answers the same line of the input.
            keep_blank_lines=output_format(self.output, self.output_format, "text") == "text",
        )

    def open_writer(self, reader: RowReader) -> Writer:
        format = output_format(self.output, self.output_format, reader.format)
        return self.writer(format, reader.format, reader.text_fields, self.formula_guard, reader.parquet)

    def check(self) -> None:
        """What can be told of its files with no task."""
        check_paths([self.input], self.output, self.html)
        if self.resume and is_stream(self.output):
            raise SmertiError("Standard output, a pipe or a device can't be resumed. Give --output a file.")
        output_format(self.output, self.output_format, "text")


def in_this_process(work: Work, batches: Iterable[Batch]) -> Generator[Done, None, None]:
    yield from map(work, batches)


def run_job(job: Job, executor: Executor, report: Reporter, standard_output: IO[bytes]) -> Progress:
    job.check()
    layout = Layout(job.task, job.prefix)
    fix = "" if is_stream(job.output) else " Once that is put right, run the same command with --resume."
    watch = InputWatch(job.input, fix or " Run the command again.")
    try:
        with ExitStack() as stack:
            reader = stack.enter_context(job.open_input())
            format = output_format(job.output, job.output_format, reader.format)
            writer = job.open_writer(reader)
            rows: Iterator[Row] = iter(reader)
            if is_stream(job.input):
                start = list(islice(rows, BATCH_ORDERS))
                seen = survey(reader, start, layout, writer, is_whole=len(start) < BATCH_ORDERS)
                rows = chain(start, rows)
            else:
                seen = survey(reader, rows, layout, writer, is_whole=True)
                rows = iter(stack.enter_context(job.open_input()))
            page = _page(job, writer, {format, reader.format} <= {"csv", "tsv"})
            output = _open_output(stack, job, format, writer, page, standard_output)
            batches = watch.over(make_batches(rows, seen.layout, writer))
            _skip_finished(batches, output.progress, job)
            work = Work(seen.layout, writer, seen.needs_goal, keep_docs=format == "spacy", keep_review=bool(job.html))
            _drain(stack.enter_context(closing(executor(work, batches))), output, seen, report)
            if reader.parquet:
                # The writer is about to copy its columns.
                watch.check()
    except BrokenPipeError:
        raise
    except BackendError as error:
        raise BackendError(f"{error}{fix}") from error
    except OSError as error:
        name = "standard output" if job.output == STANDARD_STREAM else job.output
        raise SmertiError(f"Can't write {name}: {error.strerror or error}.{fix}") from error
    return output.progress


def output_format(output: str, named: str | None, input_format: str) -> str:
    if is_folder(output):
        if named not in (None, "spacy"):
            raise SmertiError(f"{output} is a folder, which only .spacy shards can fill. Give a file's name.")
        return "spacy"
    if format := named or format_from_name(output):
        return format
    if is_stream(output):
        return "jsonl" if input_format in ("xlsx", "parquet", "spacy", "conll") else input_format
    raise SmertiError(
        f"The name {output} doesn't tell a format. End it in .txt, .csv, .tsv, .json, .jsonl, .xlsx, .parquet "
        f"or .spacy, or give --output-format one of: {', '.join(FORMATS)}."
    )


def _page(job: Job, writer: Writer, is_delimited: bool) -> PageFile | None:
    kind, labels = job.task.kind, writer.columns if isinstance(writer, TableWriter) else {}
    result, edits = job.prefix + kind.columns[0], job.prefix + "edits"
    table = Table(kind.subject, result, job.text_field, edits, labels, is_delimited)
    return PageFile(job.html, table) if job.html else None


def _open_output(
    stack: ExitStack, job: Job, format: str, writer: Writer, page: PageFile | None, standard_output: IO[bytes]
) -> Output:
    if is_stream(job.output):
        stream = stack.enter_context(opened_stream(job.output, writer, standard_output))
        return stack.enter_context(stream_output(stream, job.output, writer, page))
    description: dict[str, Any] = {
        **job.task.describe(),
        "text_field": job.text_field,
        "output_format": format,
        "prefix": job.prefix,
        "formula_guard": job.formula_guard,
        "html": bool(job.html),
        "columns": writer.start().decode(),
    }
    return stack.enter_context(file_output(job.output, writer, page, description, resume=job.resume))


def _skip_finished(batches: Iterator[Batch], progress: Progress, job: Job) -> None:
    if not progress.rows:
        if job.resume:
            logger.warning("There is no unfinished job for %s; starting from the first row.", job.output)
        return
    last = next((batch for batch in batches if batch.items[-1].number >= progress.rows), None)
    if last is None or last.input_digest != progress.input_digest:
        raise SmertiError(
            f"The first {progress.rows:,} rows of the input are not those that the unfinished job read. "
            f"Restore the input, or delete {job.output.rstrip('/')}.partial to start again."
        )


def _drain(finished: Iterable[Done], output: Output, seen: Survey, report: Reporter) -> None:
    report(output.progress.rows, seen.total_rows)
    problems = 0
    for done in finished:
        output.append(done)
        for problem in done.problems:
            problems += 1
            if problems <= MAX_LOGGED_PROBLEMS:
                logger.warning("%s", problem)
            elif problems == MAX_LOGGED_PROBLEMS + 1:
                logger.warning("There are more bad rows. The closing lines count them.")
        report(output.progress.rows, seen.total_rows)
