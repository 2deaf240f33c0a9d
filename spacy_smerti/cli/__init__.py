"""The `smerti` command. Nothing heavy is imported until the arguments have been checked."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

from ..core.arguments import SafeParser, unquoted
from ..core.errors import SmertiError
from . import augment, corpus, evaluate, ratings, review, tasks
from .console import logging_to_stderr, results_stream, say

# As shells report a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
# The commands that project.yml runs. None takes a text, whose quotes would be its own.
_PROJECT_STEPS = ("baselines", "entities", "cases", "evaluate")


def main(arguments: Sequence[str] | None = None) -> int:
    description = "Semantic text exchange and attribute rewriting."
    parser = SafeParser(prog="smerti", description=description, allow_abbrev=False)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for add in (
        tasks.add_commands,
        augment.add_command,
        review.add_commands,
        evaluate.add_command,
        corpus.add_commands,
        ratings.add_command,
    ):
        add(commands)
    if arguments is None:
        arguments = sys.argv[1:]
        # The process is ours. Python's last collections would take a second to free what ends with it anyway.
        atexit.register(gc.freeze)
    options = parser.parse_args(unquoted(arguments) if arguments and arguments[0] in _PROJECT_STEPS else arguments)
    results = results_stream()
    try:
        # Whatever a library prints must not land among the results.
        with logging_to_stderr(), redirect_stdout(sys.stderr):
            options.run(options, results)
            results.flush()
    except BrokenPipeError:
        _discard_standard_output()
        return _PIPE_CLOSED
    except (SmertiError, OSError) as error:
        say(f"smerti: error: {error}")
        try:
            results.flush()
        except OSError:
            _discard_standard_output()
        return 1
    except KeyboardInterrupt:
        say(f"smerti: stopped. {getattr(options, 'stopped', '')}".strip())
        return _INTERRUPTED
    return 0


def _discard_standard_output() -> None:
    # Python flushes it once more on its way out, and would complain again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
