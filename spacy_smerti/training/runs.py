"""`spacy train`, for a run that streams its corpus, keeps earlier weights and can be resumed."""

import logging
import sys
import uuid
import warnings
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, registry
from thinc.api import Config

from ..core.errors import SmertiError
from ..core.tokens import TOKEN
from ..jobs.loading import use_gpu
from ..pipeline import classifying, infilling
from .checkpoints import Checkpoint, restore_best, set_aside

logger = logging.getLogger(__name__)

# Each with the scores that it reports.
TRAINABLE_FACTORIES = {
    "smerti": infilling.SCORE_WEIGHTS,
    "infiller": infilling.SCORE_WEIGHTS,
    "attribute_rewriter": classifying.SCORE_WEIGHTS,
}
# A short run is scored at least this often, so that there are models to choose the best from.
MIN_EVALUATIONS = 4


def run_training(
    config_path: Path,
    output: Path,
    *,
    overrides: Mapping[str, Any],
    gpu_id: int = -1,
    resume: Checkpoint | None = None,
) -> None:
    if not config_path.is_file():
        known = ", ".join(sorted(path.stem for path in config_path.parent.glob("*.cfg"))) or "none"
        raise SmertiError(f"There is no config {config_path}. The configs in that folder are: {known}.")
    config = load_config(config_path, overrides=dict(overrides))
    _check_score_weights(config)
    use_gpu(gpu_id)
    # Before interpolating, so that a schedule that ends at ${training.max_steps} ends with the run.
    config["training"].update(max_steps=_count_steps(config.interpolate()), max_epochs=-1)
    config = config.interpolate()
    training = config["training"]
    progress = {"run": resume.run if resume else uuid.uuid4().hex, "steps_done": resume.steps_done if resume else 0}
    training["before_update"] = {"@callbacks": "spacy-smerti.Progress.v1", **progress}
    if resume:
        _go_on_from(resume, config)
    _end_on_an_evaluation(training)

    nlp = init_nlp(config, use_gpu=gpu_id)
    output.mkdir(parents=True, exist_ok=True)
    if folder := set_aside(output):
        logger.info("The weights that were in %s are now in %s.", output, folder)
    with warnings.catch_warnings():
        # spaCy runs the development texts through the pipeline, and they are meant to have none.
        warnings.filterwarnings("ignore", ".*no (replacement entity|target)")
        train(nlp, output, use_gpu=gpu_id, stdout=sys.stdout, stderr=sys.stderr)
    restore_best(output)


def _check_score_weights(config: Config) -> None:
    # spaCy drops a key that no component reports, and then has nothing to choose the best model by.
    factories = {component.get("factory") for component in config.get("components", {}).values()}
    # A component that is taken from another pipeline doesn't name its factory.
    trained = [factory for factory in TRAINABLE_FACTORIES if factory in factories] or TRAINABLE_FACTORIES
    scores = dict.fromkeys(score for factory in trained for score in TRAINABLE_FACTORIES[factory])
    for key, weight in config["training"].get("score_weights", {}).items():
        if weight and key not in scores:
            raise SmertiError(f"[training.score_weights] has {key!r}. The scores are: {', '.join(scores)}.")


def _count_steps(config: Config) -> int:
    """Turn `max_epochs` into steps. To count epochs itself, spaCy would hold the whole corpus in memory."""
    steps, epochs = config["training"]["max_steps"], config["training"]["max_epochs"]
    if epochs <= 0:
        if steps <= 0:
            raise SmertiError("This run would have no end. Set max_steps or max_epochs under [training].")
        return steps
    parts = registry.resolve({"corpus": config["corpora"]["train"], "batcher": config["training"]["batcher"]})
    # A batcher looks only at lengths, and these are near enough to spaCy's at a fraction of the cost.
    batches = parts["batcher"](TOKEN.findall(text) for text in parts["corpus"].texts())
    in_epochs = epochs * sum(1 for _ in islice(batches, steps // epochs + 1 if steps else None))
    return min(steps, in_epochs) if steps else in_epochs


def _go_on_from(checkpoint: Checkpoint, config: Config) -> None:
    training, done = config["training"], checkpoint.steps_done
    if done >= training["max_steps"]:
        raise SmertiError(
            f"{checkpoint.path} has taken all {training['max_steps']} steps. To train further, raise steps or epochs."
        )
    logger.info("Going on from %s, at step %d of %d.", checkpoint.path, done, training["max_steps"])
    for name, component in config["components"].items():
        if component.get("factory") in TRAINABLE_FACTORIES:
            config["components"][name] = {"source": str(checkpoint.path)}
    optimizer = training["optimizer"]
    if isinstance(rate := optimizer.get("learn_rate"), dict):
        optimizer["learn_rate"] = {"@schedules": "spacy-smerti.Resumed.v1", "schedule": rate, "steps_done": done}
    # The same seed would replay the first batches and their masks.
    training.update(max_steps=training["max_steps"] - done, seed=training["seed"] + done)


def _end_on_an_evaluation(training: dict[str, Any]) -> None:
    """Only a model that has been scored can be the best, and the last is the likeliest to be."""
    steps = training["max_steps"]
    evaluations = min(steps, max(MIN_EVALUATIONS, round(steps / training["eval_frequency"])))
    training["eval_frequency"] = -(-steps // evaluations)
    training["max_steps"] = training["eval_frequency"] * -(-steps // training["eval_frequency"])
