"""What `smerti replace` and `smerti rewrite` share: their arguments for a text or a file, and for the pipeline."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import IO, Any

from ..core.errors import SmertiError
from ..jobs.task import Task
from .files import refuse_file_options, run_file
from .one_text import run_text


def add_task_command(commands: Any, name: str, summary: str, goal: str, run: Callable) -> ArgumentParser:
    """`goal` is the flag that says what to make of a text, as a usage line has it."""
    usage = f'%(prog)s "TEXT" {goal} [options]\n       %(prog)s --input IN --output OUT [{goal}] [options]'
    parser = commands.add_parser(name, help=summary, description=summary, usage=usage, allow_abbrev=False)
    stopped = "A job that writes to a file goes on from here with --resume."
    parser.set_defaults(run=run, stopped=stopped, example=f'smerti {name} "TEXT" {goal}')
    parser.add_argument("text", nargs="?", metavar="TEXT")
    return parser


def add_pipeline_options(add: Callable, factory: str) -> None:
    add("--protect-word", action="append", metavar="WORDS", help="a word or phrase that never changes; repeatable")
    add("--protect-ent", action="append", metavar="LABEL", help="likewise an entity label, such as PERSON")
    add("--protect-span", action="append", metavar="KEY", help="likewise a span group")
    pipeline = f"a spaCy pipeline, with or without {factory} (default: en_core_web_sm)"
    add("--pipeline", metavar="NAME_OR_DIR", help=pipeline)
    add("--gpu-id", type=int, metavar="N", help="run on this GPU")
    add("--json", action="store_true", help="write each result as a line of JSON, with its edits and status")


def check_options(options: Namespace) -> None:
    if (options.text is None) == (options.input is None):
        raise SmertiError(f"Give either a text, as in {options.example}, or --input FILE.")
    if options.input is None:
        refuse_file_options(options)
    # As in spaCy's own commands, -1 is the CPU.
    if options.gpu_id is not None and options.gpu_id < 0:
        options.gpu_id = None


def protect_setting(options: Namespace) -> dict[str, Any]:
    """The setting `protect`, if a flag gives it."""
    given = {"words": options.protect_word, "ents": options.protect_ent, "spans": options.protect_span}
    protect = {key: values for key, values in given.items() if values}
    return {"protect": protect} if protect else {}


def run_task(task: Task, options: Namespace, results: IO[bytes]) -> None:
    (run_text if options.input is None else run_file)(task, options, results)
