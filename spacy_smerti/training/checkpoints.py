"""The saved weights of a run. `spacy train` deletes them when it starts, so they are moved out of its way first."""

import logging
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import spacy
import srsly

from ..core.drafts import drafted
from ..core.errors import SmertiError
from .schedules import PROGRESS_FORMAT, PROGRESS_KEY

logger = logging.getLogger(__name__)

LAST, BEST, ADAPTER, EARLIER = "model-last", "model-best", "adapter", "earlier"


class Checkpoint(NamedTuple):
    path: Path
    # Shared by a run and its resumptions.
    run: str
    steps_done: int
    score: float


def set_aside(output: Path) -> Path | None:
    """Move the checkpoints in `output`, if it has any, to a new folder under `earlier`."""
    found = [output / name for name in (BEST, LAST, ADAPTER) if (output / name).exists()]
    if not found:
        return None
    folder = output / EARLIER / str(1 + max((int(run.name) for run in _earlier_runs(output)), default=0))
    folder.mkdir(parents=True)
    for path in found:
        path.rename(folder / path.name)
    return folder


def find_latest(output: Path) -> Checkpoint:
    """The newest checkpoint that loads. A kill can cut one short, but spaCy never writes two at once."""
    folders = [output, *_earlier_runs(output)]
    latest = _first_intact(_read_all(folder / name for folder in folders for name in (LAST, BEST)))
    if latest is None:
        raise SmertiError(
            f"{output} holds no intact weights to go on from. Start with `spacy project run train` (or train_rewriter)."
        )
    return latest


def find_named(path: Path) -> Checkpoint:
    checkpoint = _first_intact(_read_all([path]))
    if checkpoint is None:
        raise SmertiError(f"{path} is no intact checkpoint. Give a {LAST} or {BEST} that the project's training saved.")
    return checkpoint


def restore_best(output: Path) -> None:
    """Make `model-best` the best of the whole run. spaCy compares only what it has saved since it last started."""
    for current in _read_all([output / BEST]):
        earlier = _read_all(folder / BEST for folder in _earlier_runs(output))
        better = [other for other in earlier if other.run == current.run and other.score > current.score]
        if best := _first_intact(sorted(better, key=lambda other: -other.score)):
            with drafted(current.path, replace_folder=True) as draft:
                shutil.copytree(best.path, draft)


def _earlier_runs(output: Path) -> list[Path]:
    """Newest first."""
    runs = [path for path in (output / EARLIER).glob("*") if path.name.isdecimal()]
    return sorted(runs, key=lambda path: -int(path.name))


def _read_all(paths: Iterable[Path]) -> list[Checkpoint]:
    checkpoints = []
    for path in paths:
        try:
            meta = srsly.read_json(path / "meta.json")
            progress = meta[PROGRESS_KEY]
        except (ValueError, KeyError):
            continue
        if progress["format"] > PROGRESS_FORMAT:
            raise SmertiError(f"{path} was saved by a later version. Upgrade spacy-smerti.")
        performance = meta.get("performance", {})
        score = performance.get("infill_prob") or performance.get("rewrite_score") or 0.0
        checkpoints.append(Checkpoint(path, progress["run"], progress["steps_done"], score))
    return checkpoints


def _first_intact(checkpoints: Iterable[Checkpoint]) -> Checkpoint | None:
    for checkpoint in checkpoints:
        try:
            spacy.load(checkpoint.path)
        except Exception as error:  # Each kind of file fails in its own way when it is cut short.
            logger.warning("Passing over %s, which doesn't load: %s", checkpoint.path, error)
        else:
            return checkpoint
    return None
