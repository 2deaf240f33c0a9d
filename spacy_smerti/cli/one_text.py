"""Running a task on one text from the command line."""

from argparse import Namespace
from typing import IO

from ..core.errors import SmertiError
from ..core.settings import TRUSTED
from ..files import Row
from ..files.reader import STANDARD_STREAM
from ..files.rows import SURROGATE, with_text
from ..files.terminal import Terminal
from ..files.writers import JsonLinesWriter, OutputRow
from ..jobs.layout import Layout
from ..jobs.paths import check_paths
from ..jobs.task import Task
from ..jobs.task_kinds import Outcome
from ..review import ReviewPage, render_terminal
from ..review.entries import ReviewEntry, with_columns
from .console import LOW_SCORE_ADVICE, say, wants_colour


def run_text(task: Task, options: Namespace, output: IO[bytes]) -> None:
    if SURROGATE.search(options.text):
        raise SmertiError("TEXT has bytes that aren't text in this locale. Use a UTF-8 terminal, or --input a file.")
    row = with_text(Row(1, {"text": options.text}), ["text"])
    if row.problem:
        raise SmertiError(f"TEXT can't be used: {row.problem}.")
    check_paths([], STANDARD_STREAM, options.html)
    orders = task.orders(row)
    driver = task.load(needs_goal=not any(map(task.has_goal, orders)), keep_docs=False)
    results = [numbered for variants in driver(orders) for numbered in enumerate(variants, 1)]
    for variant, result in results:
        if result.has_low_score and result.status == "ok":
            say(f"smerti: warning: the result scored {result.shown_score}, under {TRUSTED}. {LOW_SCORE_ADVICE}")
        if options.json:
            added = Layout(task, options.prefix).added(result, row, 1, variant, None)
            output.write(JsonLinesWriter().encode(OutputRow(row, added, result.text), is_first=False).data)
            continue
        output.write(f"{result.text}\n".encode())
        if result.status != "ok":
            say(f"smerti: warning: the text is unchanged, with the status {result.status}.{_why(result)}")
        elif isinstance(output, Terminal):
            output.write_styled(f"  {render_terminal(row.text, result.edits, colour=wants_colour())}\n")
    if options.html:
        with ReviewPage(options.html, subject=task.kind.subject) as page:
            for variant, result in results:
                entry = ReviewEntry(row.text, result.edits, result.goal, result.status, 1, variant, result.shown_score)
                page.write(with_columns(entry, page.table, result.suggestion))


def _why(result: Outcome) -> str:
    if result.suggestion is None:
        return f" Cause: {result.cause}." if result.cause else ""
    return f" The best wording scored {result.shown_score}, and --min-score 0 uses it:\n  {result.suggestion}"
