"""The tasks that can be evaluated, and telling which of them a file of cases is for."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from ...core.errors import SmertiError
from ...files import read_rows
from ..cases import MAX_CASES
from .adapt import AdaptEvaluation
from .base import EvaluationTask
from .exchange import ExchangeEvaluation
from .rewrite import RewriteEvaluation

TASKS: tuple[type[EvaluationTask], ...] = (AdaptEvaluation, RewriteEvaluation, ExchangeEvaluation)


def read_task(path: Path, options: Mapping[str, Any]) -> EvaluationTask:
    """The first task that recognises the cases and takes all the flags that were given."""
    rows = list(islice(read_rows(path), MAX_CASES + 1))
    if not 0 < len(rows) <= MAX_CASES:
        raise SmertiError(f"{path} must have from 1 to {MAX_CASES:,} cases. `smerti cases` draws some.")
    given = {flag: options[flag] for task in TASKS for flag in task.flags if options[flag] is not None}
    matching = [task for task in TASKS if task.recognises(rows)]
    for task in matching:
        if given.keys() <= set(task.flags):
            return task(path, rows, **given)
    foreign = next(flag for flag in given if flag not in matching[-1].flags)
    purpose = next(task.purpose for task in TASKS if foreign in task.flags)
    raise SmertiError(f"--{foreign.replace('_', '-')} is for {purpose}. Drop it.")
