"""The systems to compare: a preset, a pipeline, a pipeline for each data set, or a file of outputs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from spacy.language import Language
from spacy.util import get_package_path, is_package, load_config, minibatch

from ..core.diffing import diff_edits
from ..core.edits import Edit, splice
from ..core.errors import SmertiError
from ..core.settings import PRESETS
from ..files import Row, parse_number, read_rows
from ..files.rows import blaming, is_missing, parse_label
from ..jobs.driver import Driver
from ..jobs.labels import is_known, read_label
from ..jobs.loading import DEFAULT_PIPELINE, load_pipeline, only_rewriter
from ..jobs.task import Task
from ..jobs.task_kinds import Order, Outcome, TaskKind
from ..pipeline.rewriters import GRUS
from .metrics.exchange import has_entity
from .tasks.base import EvaluationTask, Output

UNSUPPORTED = "unsupported"
# In place of a preset, for a rewriter's decoder alone.
DECODER = "decoder"
# Cases between two steps of the progress bar.
BATCH_CASES = 64
_NAME = re.compile(r"\w[\w.+-]{0,63}")


class System(Protocol):
    def describe(self) -> Any:
        """Plain data that changes whenever the outputs may."""

    def model_names(self) -> set[str]:
        """The pretrained models that write its text, as far as they are known."""

    def run(self, cases: Sequence[Any]) -> Iterator[tuple[int, Output]]:
        """The output for each case with its index, in any order."""


@dataclass
class Pipelines:
    task: EvaluationTask
    # For each data set. One that is alone takes all the cases.
    jobs: Mapping[str | None, Task]

    def describe(self) -> Any:
        return [[data_set, job.describe()] for data_set, job in self.jobs.items()]

    def model_names(self) -> set[str]:
        kind = self.task.job
        pipes = [pipe for job in self.jobs.values() for pipe in _read_components(str(job.pipeline), kind)]
        # A pipeline with none of our components is given the usual one. Making a `Language` loads the factories.
        usual = Language().get_factory_meta(kind.factories[0]).default_config or {}
        blocks = [block for pipe in pipes or [usual] for block in pipe.values() if isinstance(block, dict)]
        # A block that is no model, such as a scorer, writes nothing.
        models = [block for block in blocks if "@architectures" in block]
        return {value for model in models for value in model.values() if isinstance(value, str)}

    def run(self, cases: Sequence[Any]) -> Iterator[tuple[int, Output]]:
        left = dict(enumerate(cases))
        for data_set, job in self.jobs.items():
            own = [index for index, case in left.items() if len(self.jobs) == 1 or case.domain == data_set]
            driver: Any = own and job.load()
            for batch in minibatch(own, BATCH_CASES):
                there = self._drive(driver, {index: left[index]._asdict() for index in batch})
                returns = {index: self.task.way_back(left[index], outcome.text) for index, outcome in there.items()}
                back = self._drive(driver, {index: asked for index, asked in returns.items() if asked})
                for index, outcome in there.items():
                    del left[index]
                    yield index, self.task.output(outcome, back.get(index))
        yield from ((index, _unanswered(self.task, case)) for index, case in left.items())

    def _drive(self, driver: Driver, asked: Mapping[int, Mapping[str, Any]]) -> dict[int, Outcome]:
        """The best outcome for each text with its settings, where the pipeline knows their goal."""
        kind = self.task.job
        orders = {
            index: Order(own["text"], {name: own.get(name) for name in kind.row_settings})
            for index, own in asked.items()
            if not driver.attributes or is_known(own[kind.goal], driver.attributes)
        }
        found = driver(list(orders.values())) if orders else []
        return {index: variants[0] for index, variants in zip(orders, found, strict=True)}


class Decoder:
    """What the decoder of a pipeline's GRU writes, as papers score it: unchecked, and never the input in its place."""

    def __init__(self, task: EvaluationTask, job: Task) -> None:
        self.task, self.job = task, job

    def describe(self) -> Any:
        return [DECODER, self.job.describe()]

    def model_names(self) -> set[str]:
        return set()

    def run(self, cases: Sequence[Any]) -> Iterator[tuple[int, Output]]:
        model = only_rewriter(load_pipeline(self.job.pipeline, self.job.gpu_id)).model
        there = self._decode(model, {index: case._asdict() for index, case in enumerate(cases)})
        returns = {index: self.task.way_back(cases[index], outcome.text) for index, outcome in there.items()}
        back = self._decode(model, {index: asked for index, asked in returns.items() if asked})
        for index, case in enumerate(cases):
            is_taken = index in there
            yield index, self.task.output(there[index], back.get(index)) if is_taken else _unanswered(self.task, case)

    def _decode(self, model: Any, asked: Mapping[int, Mapping[str, Any]]) -> dict[int, Outcome]:
        labels = {parse_label(label): label for label in model.labels}
        targets = {index: labels[own["target"]] for index, own in asked.items() if own["target"] in labels}
        written = model.decode([asked[index]["text"] for index in targets], list(targets.values()))
        return {
            index: self.task.job.outcome(text, "ok", diff_edits(asked[index]["text"], text))
            for index, text in zip(targets, written, strict=True)
        }


class OutputFile:
    """Someone else's outputs: a row for each case, in order."""

    def __init__(self, task: EvaluationTask, path: Path) -> None:
        self.task, self.path = task, path
        rows = list(read_rows(path, text_fields=task.job.columns[:1]))
        if len(rows) != len(task.cases):
            raise SmertiError(
                f"{path} has {len(rows):,} outputs for {len(task.cases):,} cases. Give one for each, in order; "
                f'a case that the system can\'t take has the status "{UNSUPPORTED}".'
            )
        self._outputs = []
        for row, case in zip(rows, task.cases, strict=True):
            with blaming(path, row):
                self._outputs.append(self._read(row, case))

    def describe(self) -> Any:
        return self._outputs

    def model_names(self) -> set[str]:
        return set()

    def run(self, cases: Sequence[Any]) -> Iterator[tuple[int, Output]]:
        """A sample that follows the file's own cases has an output only if it is also among them."""
        yield from enumerate(self._outputs)
        known = dict(zip(map(repr, cases), self._outputs, strict=False))
        for index in range(len(self._outputs), len(cases)):
            yield index, known.get(repr(cases[index])) or _unanswered(self.task, cases[index], "not_given")

    def _read(self, row: Row, case: Any) -> Output:
        kind, status = self.task.job, str(row.get("status") or "ok").strip().lower()
        if status == UNSUPPORTED:
            return _unanswered(self.task, case)
        if row.problem:
            raise SmertiError(f'{row.problem}. Give each row its output under "{kind.columns[0]}".')
        for name in ("text", kind.goal):
            stated = read_label(row, name) if name == "target" else row.get(name)
            if stated is not None and str(stated).strip() != getattr(case, name).strip():
                raise SmertiError(f"its {name} is not that of its case. Keep the cases' order.")
        edits = _stated_edits(row, case.text) or find_edits(case.text, row.text, getattr(case, "entity", ""))
        outcome = kind.outcome(row.text, status, edits, str(row.get("masked") or row.text))
        return self.task.output(outcome._replace(score=_read_score(row)))


def parse_systems(specs: Sequence[str], task: EvaluationTask, gpu_id: int | None) -> dict[str, System]:
    """Each is `[NAME=]WHAT[:PRESET]`."""
    systems: dict[str, System] = {}
    for spec in specs:
        name, _, what = spec.partition("=") if "=" in spec and not Path(spec).exists() else ("", "", spec)
        base, colon, ending = what.rpartition(":")
        what, preset = (base, ending) if colon and ending in (*PRESETS, DECODER) else (what, None)
        name = name or _name_of(what, preset)
        if not _NAME.fullmatch(name):
            raise SmertiError(f"{name!r} can't name a system. Write NAME={what}, with letters, digits, - and _.")
        if name.lower() in map(str.lower, systems):
            raise SmertiError(f"Two systems are called {name!r}. Name one of them, as in --system other={what}.")
        systems[name] = _make_system(what, preset, task, gpu_id)
    return systems


def find_systems(folder: Path, task: EvaluationTask, *, decoders: bool = False) -> list[str]:
    """The models and baselines for the task that the project's commands saved in a folder, or rewriters in its own."""
    saved = [*sorted(folder.glob("*/model-best")), *sorted(folder.glob("rewriters/*/model-best"))]
    saved += sorted(folder.glob("baselines/*_stem"), reverse=True)
    names = {str(path): "" for path in saved}
    for path in sorted(folder.glob("*/rewriters/*/model-best")):
        names[str(path)] = _plain(f"{path.parents[2].name}-{path.parent.name}")
    found = []
    for what, name in names.items():
        if _read_components(what, task.job):
            found.append(f"{name}={what}" if name else what)
            if decoders and _has_decoder(what, task):
                found.append(f"{name}-{DECODER}={what}:{DECODER}" if name else f"{what}:{DECODER}")
    if not found:
        raise SmertiError(
            f"{folder} has no NAME/model-best for {task.job.subject}, even in rewriters/, and no baselines for them. "
            "Train one, or give a folder such as training/main."
        )
    return found


def _has_decoder(pipeline: str, task: EvaluationTask) -> bool:
    architectures = (pipe.get("model", {}).get("@architectures") for pipe in _read_components(pipeline, task.job))
    return any(architecture in (f"spacy-smerti.{name}.v1" for name in GRUS) for architecture in architectures)


def _read_components(pipeline: str, kind: TaskKind) -> list[dict[str, Any]]:
    """The config of each component for the task in a saved or an installed pipeline, which is not loaded."""
    folder = get_package_path(pipeline) if is_package(pipeline) else Path(pipeline)
    paths = [*folder.glob("config.cfg"), *folder.glob("*/config.cfg")]
    pipes = [pipe for path in paths for pipe in load_config(path, interpolate=True).get("components", {}).values()]
    return [pipe for pipe in pipes if pipe.get("factory") in kind.factories]


def _name_of(what: str, preset: str | None) -> str:
    path = Path(what).absolute()
    name = path.parent.name if path.name == "model-best" else path.name.partition(".")[0]
    return _plain(f"{name}-{preset}" if preset else name)


def _plain(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", name)


def _make_system(what: str, preset: str | None, task: EvaluationTask, gpu_id: int | None) -> System:
    path, spec = Path(what), f"{what}:{preset}" if preset else what
    if what in task.presets and not preset:
        pipelines, preset = {None: DEFAULT_PIPELINE}, what
    elif path.is_file() and not preset:
        return OutputFile(task, path)
    elif preset == DECODER:
        if not _has_decoder(what, task):
            raise SmertiError(f"{what} is no pipeline with a GRU for {task.job.subject}. Check it, or drop :{DECODER}.")
        return Decoder(task, Task(task.job, (), {}, what, gpu_id))
    else:
        pipelines = _find_pipelines(what, task.cases) if what and preset in (None, *task.presets) else {}
    if not pipelines:
        raise SmertiError(
            f"There is no system {spec!r} for {task.job.subject}. Give a preset ({', '.join(task.presets)}), "
            "a pipeline's name or folder with an optional :PRESET, or a file of outputs."
        )
    # Every result is measured, however it scores.
    settings = {"min_score": 0, **({"preset": preset} if preset else {})}
    return Pipelines(task, {key: Task(task.job, (), settings, name, gpu_id) for key, name in pipelines.items()})


def _find_pipelines(what: str, cases: Sequence[Any]) -> dict[Any, str]:
    if Path(what, "config.cfg").is_file() or (not Path(what).exists() and is_package(what)):
        return {None: what}
    pipelines = {config.parent.name: str(config.parent) for config in sorted(Path(what).glob("*/config.cfg"))}
    if len(pipelines) > 1 and not any(getattr(case, "domain", None) in pipelines for case in cases):
        raise SmertiError(
            f"{what} holds the pipelines {', '.join(pipelines)}, and no case has such a domain. "
            f"Name one of them, as in {min(pipelines.values())}."
        )
    return pipelines


def _unanswered(task: EvaluationTask, case: Any, status: str = UNSUPPORTED) -> Output:
    return task.output(task.job.outcome(case.text, status))


def _read_score(row: Row) -> float | None:
    value = row.get("smerti_score")
    score = parse_number(value)
    if not is_missing(value) and (score is None or not 0 <= score <= 1):
        raise SmertiError(f"smerti_score is {value!r}. Give a number from 0 to 1, or nothing.")
    return score


def _stated_edits(row: Row, text: str) -> list[Edit] | None:
    try:
        edits = [Edit(**edit) for edit in row.get("edits")]
        is_known = all(edit.kind in ("entity", "fill", "grammar") for edit in edits)
        return edits if is_known and splice(text, edits) == row.text else None
    except (TypeError, ValueError):
        return None


def find_edits(text: str, output: str, entity: str) -> list[Edit]:
    """For a system that doesn't say what it changed. An entity of several words stays in one edit."""
    return diff_edits(
        text,
        output,
        lambda words: "entity" if entity and has_entity(entity, words) else "fill",
        word_for_word=" " not in entity,
    )
