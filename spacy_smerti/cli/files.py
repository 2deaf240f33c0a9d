"""The options that any command has for files, long jobs and workers, and running a job from them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO

from ..core.errors import SmertiError
from ..files.formats import FORMATS, format_from_name
from ..files.reader import STANDARD_STREAM
from ..jobs.paths import is_finished, is_stream
from ..jobs.runner import Executor, Job, in_this_process, run_job
from ..jobs.task import Task
from .console import progress_bar, say, say_summary

# Gives a job its final task. It may load a model, so it waits until the flags and files have been checked.
Prepare = Callable[[Job, Namespace], Task]

# Each worker holds its own copy of the models, so more than this on one machine is a slip of the finger.
MAX_LOCAL_WORKERS = 256
_FILE_ONLY = (
    *("output", "text_field", "input_format", "output_format", "encoding", "sheet", "no_formula_guard"),
    *("resume", "workers", "ray"),
)


def add_file_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("files").add_argument
    add("--input", metavar="IN", help="a file, a folder of .spacy shards, or - for standard input")
    add("--output", metavar="OUT", help="a file, a new folder/ for .spacy shards, or - for standard output (default)")
    add("--text-field", metavar="NAME", help="the column that holds the text (default: text)")
    add("--input-format", choices=FORMATS, help="when neither the name nor the content tells")
    add("--output-format", choices=FORMATS, help="when the name doesn't tell")
    add("--encoding", metavar="NAME", help="of the input, if it isn't UTF-8, UTF-16 or Windows-1252")
    add("--sheet", metavar="NAME", help="the sheet to read, if several have texts")
    add("--prefix", default="", help="put this before the name of each added column")
    add("--no-formula-guard", action="store_true", help="in CSV and TSV, put no apostrophe before a leading =")
    add_job_options(parser)


def add_job_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reviewing, and long jobs").add_argument
    add("--html", metavar="FILE", help="also write a page for reviewing the edits")
    add("--resume", action="store_true", help="finish a job that was stopped")
    add("--workers", type=int, metavar="N", help="how many processes to use, each with its own copy of the models")
    add("--ray", metavar="ADDRESS", help='run the workers on a Ray cluster; "local" starts one on this machine')


def refuse_file_options(options: Namespace) -> None:
    for name in _FILE_ONLY:
        if (value := getattr(options, name)) is not None and value is not False:
            raise SmertiError(f"--{name.replace('_', '-')} is for files. Drop it, or give --input in place of TEXT.")


def run_file(task: Task, options: Namespace, results: IO[bytes], prepare: Prepare | None = None) -> None:
    for name in ("input", "output", "text_field", "ray"):
        if getattr(options, name) == "":
            raise SmertiError(f"--{name.replace('_', '-')} is empty. Give it a value.")
    job = Job(
        task,
        options.input,
        options.output or STANDARD_STREAM,
        text_field=options.text_field or "text",
        input_format=options.input_format,
        output_format=_output_format(options),
        encoding=options.encoding,
        sheet=options.sheet,
        prefix=options.prefix,
        formula_guard=not options.no_formula_guard,
        html=options.html,
        resume=options.resume,
    )
    run_with_progress(job, options, results, prepare)


def run_with_progress(job: Job, options: Namespace, results: IO[bytes], prepare: Prepare | None = None) -> None:
    executor = _executor(options)
    if job.resume and is_finished(job.input, job.output, job.html):
        say(f"{job.output} is finished, so there is nothing to resume. To write it anew, drop --resume.")
        return
    if prepare:
        job.check()
        if not is_stream(job.input):
            with job.open_input() as reader:
                job.open_writer(reader)
        job = replace(job, task=prepare(job, options))
    with progress_bar() as report:
        progress = run_job(job, executor, report, results)
    say_summary(progress)


def _output_format(options: Namespace) -> str | None:
    if not options.json:
        return options.output_format
    format = options.output_format or format_from_name(options.output or "") or "jsonl"
    if format not in ("json", "jsonl"):
        raise SmertiError(f"--json asks for JSON, but the output is {format}. Drop one of the two.")
    return format


def _executor(options: Namespace) -> Executor:
    workers, is_local = options.workers, options.ray in (None, "local")
    if workers is not None and (workers < 1 or (is_local and workers > MAX_LOCAL_WORKERS)):
        raise SmertiError(f"--workers is {workers}. Give at least 1, and on one machine at most {MAX_LOCAL_WORKERS}.")
    if options.ray:
        if options.gpu_id:
            raise SmertiError("On Ray each worker gets a GPU of its own, and sees it as number 0. Pass --gpu-id 0.")
        from ..jobs.ray_data import on_ray

        return partial(on_ray, address=options.ray, count=workers, use_gpu=options.gpu_id is not None)
    if workers and workers > 1:
        from ..jobs.processes import in_processes

        return partial(in_processes, count=workers)
    return in_this_process
