"""`smerti rewrite`."""

from argparse import Namespace
from typing import IO, Any

from ..core.errors import SmertiError
from ..files.rows import parse_label
from ..jobs.rewrite import RewriteTask
from .files import add_file_options
from .tasks import add_pipeline_options, add_task_command, check_options, protect_setting, run_task


def add_command(commands: Any) -> None:
    summary = "Give a text, or each row of a file, another sentiment or other attribute, and keep its content."
    parser = add_task_command(commands, "rewrite", summary, "--to VALUE", run)
    add = parser.add_argument_group("the rewrite").add_argument
    to = "positive, negative, or a value that --pipeline was trained on; repeat it for several"
    add("--to", action="append", default=[], metavar="VALUE", help=to)
    add_pipeline_options(add, "attribute_rewriter")
    add_file_options(parser)


def run(options: Namespace, results: IO[bytes]) -> None:
    check_options(options)
    targets = {parse_label(target): target.strip() for target in options.to}
    if None in targets:
        raise SmertiError("--to is empty. Give a value such as negative.")
    task = RewriteTask(list(targets.values()), protect_setting(options), options.pipeline, options.gpu_id)
    run_task(task if options.input is None else task.with_labels(), options, results)
