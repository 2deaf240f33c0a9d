"""A run of training: lessons in a seeded order, a falling rate, and checkpoints to go on from."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import spacy

from ...core.drafts import drafted
from ...core.errors import SmertiError
from ...models.adapter_training import PROGRESS, Lesson, Trainer
from ...models.adapters import Adapter, read_adapter
from ...models.causal_lm import CausalLM
from ...pipeline.defaults import CAUSAL_LM
from ...tasks.exchange import reading
from ...tasks.sentiment.by_editor import reviews
from ..checkpoints import ADAPTER, BEST, set_aside
from .flips import Flip, flip_lessons
from .lessons import lessons_of

# A step takes whole texts until it has this many lessons.
STEP_LESSONS = 14
# For new weights, and for trained ones, which should not forget.
FRESH_RATE, TUNING_RATE = 8e-4, 3e-4
# The rate climbs for so many steps, and falls to 0 over this last share of them.
WARM_UP, FALLING = 15, 0.75
CHECKPOINT_STEPS = 25


class EditorRun(NamedTuple):
    output: Path
    model: str
    # "shipped", "none", or an adapter's folder.
    start: str
    epochs: int
    steps: int
    seed: int
    rate: float | None = None


def train_editor(texts: Sequence[Sequence[Any]], run: EditorRun, *, resume: bool) -> None:
    """Each text comes with its exchanges, or else each with its flips."""
    is_flips = isinstance(texts[0][0], Flip)
    shipped = (reviews if is_flips else reading).shipped_adapter() if run.start == "shipped" else None
    train_adapter([(flip_lessons if is_flips else lessons_of)(own) for own in texts], run, shipped, resume=resume)
    _save_pipeline(run, "attribute_rewriter" if is_flips else "smerti")


def train_adapter(
    lessons: Sequence[list[Lesson]], run: EditorRun, shipped: Adapter | None = None, *, resume: bool
) -> None:
    """`lessons` come text by text."""
    steps, folder = list(_steps(lessons, run))[: run.steps or None], run.output / ADAPTER
    identity = hashlib.sha256(repr((steps, run.model, run.start)).encode()).hexdigest()
    if resume and not (folder / PROGRESS).is_file():
        raise SmertiError(f"{folder} holds no checkpoint to go on from. Start with `spacy project run train_editor`.")
    trainer = _trainer(run, shipped)
    done = trainer.restore(folder, identity) if resume else 0
    if not resume and (earlier := set_aside(run.output)):
        print(f"The weights from before are now in {earlier}.")
    top, losses = run.rate or (FRESH_RATE if run.start == "none" else TUNING_RATE), []
    for number, step in enumerate(steps[done:], done + 1):
        share = min(1, number / min(WARM_UP, len(steps) / 10), (1 - (number - 1) / len(steps)) / FALLING)
        losses.append(trainer.step(step, top * share))
        if number % CHECKPOINT_STEPS == 0 or number == len(steps):
            with drafted(folder, replace_folder=True) as draft:
                trainer.save(draft, identity, number)
            writing, marking = map(fmean, zip(*losses, strict=True))
            print(f"step {number} of {len(steps)}: loss {writing:.2f} writing, {marking:.2f} marking", flush=True)
            losses.clear()


def _steps(lessons: Sequence[list[Lesson]], run: EditorRun) -> Iterator[list[list[Lesson]]]:
    draws, step = random.Random(run.seed), []
    for _ in range(run.epochs):
        for own in draws.sample(lessons, len(lessons)):
            step.append(own)
            if sum(map(len, step)) >= STEP_LESSONS:
                yield step
                step = []
    if step:
        yield step


def _trainer(run: EditorRun, shipped: Adapter | None) -> Trainer:
    weights = CausalLM(run.model).shim.unshared()
    if run.start == "none":
        return Trainer(weights, Adapter.untrained(weights.network, run.seed))
    adapter = shipped or read_adapter(Path(run.start))
    if not adapter.fits(weights.network):
        raise SmertiError(f"The adapter {run.start!r} is for another model than {run.model!r}. Set start to none.")
    return Trainer(weights, adapter)


def _save_pipeline(run: EditorRun, factory: str) -> None:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe(factory, config={"writer": {**CAUSAL_LM, "name": run.model, "adapter": str(run.output / ADAPTER)}})
    with drafted(run.output / BEST, replace_folder=True) as draft:
        nlp.to_disk(draft)
    print(f"The adapter is in {run.output / ADAPTER}, and a pipeline that uses it in {run.output / BEST}.")
