"""Learning-rate schedules, and the count of steps that lets a run go on from a checkpoint."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, islice
from typing import Any

PROGRESS_KEY = "smerti_training"
PROGRESS_FORMAT = 1


def noam(width: int, warmup_steps: int, factor: float = 1.0) -> Iterable[float]:
    """The rate of Vaswani et al. (2017): a straight rise, then a fall with the square root of the step."""
    return (factor * width**-0.5 * min(step**-0.5, step * warmup_steps**-1.5) for step in count(1))


def resumed(schedule: Any, steps_done: int) -> Iterator[float]:
    """`schedule` without its first `steps_done` values."""
    yield from islice(schedule, steps_done, None)


def make_progress(run: str, steps_done: int = 0) -> Callable:
    """A `before_update` callback that notes in `nlp.meta`, and so in each checkpoint, how far the run has come."""
    return partial(_note_progress, run, steps_done)


def _note_progress(run: str, steps_done: int, nlp: Any, info: dict[str, Any]) -> None:
    nlp.meta[PROGRESS_KEY] = {"format": PROGRESS_FORMAT, "run": run, "steps_done": steps_done + info["step"]}
