"""All that reaches a terminal: results, warnings, the progress bar and the closing count."""

import logging
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from ..core.segments import visible
from ..core.settings import TRUSTED
from ..files.terminal import Terminal
from ..jobs.batches import Progress
from ..jobs.runner import Reporter

LOW_SCORE_ADVICE = f"Such a result is likelier wrong than right, and --min-score {TRUSTED} declines it."

# In a log file every redrawing of the bar stays, so there it is drawn less often.
_SECONDS_BETWEEN_LOGGED_BARS = 30
_STALE_WORDS_SHOWN = 10


def say(message: str) -> None:
    """Write to standard error, above the progress bar. A message may quote a file, so it is made safe first."""
    tqdm.write(visible(message), file=sys.stderr)


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def results_stream() -> Any:
    return Terminal(sys.stdout) if sys.stdout.isatty() else sys.stdout.buffer


class _Handler(logging.Handler):
    """Says each warning once: a job reads its input twice."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._said: set[int] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            message += f" ({record.exc_info[1]!r})"
        if hash(message) not in self._said:
            self._said.add(hash(message))
            say(f"smerti: warning: {message}")


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("spacy_smerti"), _Handler()
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: logger.warning("%s", message)
            yield
    finally:
        logger.removeHandler(handler)


def _bar(**options: Any) -> tqdm:
    interval = 0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_BARS
    return tqdm(file=sys.stderr, mininterval=interval, miniters=1, **options)


def titled_bar(title: str, total: int, items: Iterable[Any] | None = None) -> tqdm:
    return _bar(iterable=items, desc=title, total=total, unit="text")


@contextmanager
def progress_bar() -> Iterator[Reporter]:
    bar: Any = None

    def report(rows: int, total: int | None) -> None:
        nonlocal bar
        if bar is None:
            bar = _bar(initial=rows, total=total, unit="row")
        bar.update(rows - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()


def say_notes(notes: Mapping[str, int]) -> None:
    for note, count in notes.items():
        say(f"smerti: warning: {count:,} of the results {note}.")


def say_summary(progress: Progress) -> None:
    say_notes(progress.notes)
    counts = ", ".join(f"{count:,} {status}" for status, count in progress.statuses.most_common())
    say(f"Rows read: {progress.rows:,}. Results: {counts or 'none'}.")
    for status, cells in [("no_entity", '"entity" or "swaps"'), ("no_target", '"target"')]:
        if count := progress.statuses[status]:
            say(f"Rows that ask for nothing ({status}): {count:,}. Fill in their {cells}.")
    for fate, title in [("rewritten ", "rewritten"), ("left ", "masked and left")]:
        words = [f"{key.removeprefix(fate)} ({n:,})" for key, n in progress.stale.most_common() if key.startswith(fate)]
        if words:
            say(f"Words most often {title}, which the glossary may lack: {', '.join(words[:_STALE_WORDS_SHOWN])}.")
    if declined := progress.scores["declined"]:
        say(
            f"Results that scored too low to be used (no_fit): {declined:,}. The column smerti_suggestion holds their "
            "best wording, which you can keep on the review page. --min-score 0 uses them all."
        )
    if low := progress.scores["low"]:
        say(f"Results that scored under {TRUSTED}: {low:,} of {progress.scores['scored']:,}. {LOW_SCORE_ADVICE}")
    if left_out := progress.scores["left out"]:
        say(f"Rows with no new text, which are left out of .spacy output: {left_out:,}. --keep-unchanged writes them.")
