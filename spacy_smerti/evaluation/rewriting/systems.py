"""The rewriters to compare: the default one, a pipeline, or a file of outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from ...core.errors import SmertiError
from ...files import Row
from ...jobs.driver import Driver
from ...jobs.labels import match_label, read_label
from ...jobs.loading import DEFAULT_PIPELINE
from ...jobs.task import Task
from ...jobs.task_kinds import REWRITER, REWRITING, Order, Outcome
from ...pipeline.defaults import MASK_AND_FILL
from ..systems import (
    BATCH_CASES,
    UNSUPPORTED,
    Output,
    OutputFile,
    System,
    check_same,
    is_pipeline,
    read_components,
    read_edits,
)
from .cases import RewriteCase


@dataclass
class RewritingPipeline:
    pipeline: str
    gpu_id: int | None

    def _task(self) -> Task:
        return Task(REWRITING, pipeline=self.pipeline, gpu_id=self.gpu_id)

    def describe(self) -> Any:
        return self._task().describe()

    def model_names(self) -> set[str]:
        # A pipeline with no rewriter is given the default one.
        models = [pipe.get("model", MASK_AND_FILL) for pipe in _rewriters(self.pipeline)] or [MASK_AND_FILL]
        return {value for model in models for value in model.values() if isinstance(value, str)}

    def run(self, cases: Sequence[RewriteCase]) -> Iterator[tuple[int, Output]]:
        engine = self._task().load()
        for batch in minibatch(enumerate(cases), BATCH_CASES):
            there = _rewrite(engine, {index: (case.text, case.target) for index, case in batch})
            back = _rewrite(engine, {index: (result.text, cases[index].label) for index, result in there.items()})
            for index, case in batch:
                columns = there[index].columns if index in there else _unsupported(case)
                yield index, columns | {"round_trip": back[index].text if index in back else None}


class RewriteFile(OutputFile):
    """Someone else's outputs, under `rewritten`. Nothing can be asked of their system, so they make no round trip."""

    field = "rewritten"

    def _unsupported(self, case: RewriteCase) -> Output:
        return _unsupported(case) | {"round_trip": None}

    def _output(self, row: Row, case: RewriteCase, status: str) -> Output:
        check_same("target", read_label(row, "target"), case.target)
        return REWRITING.outcome(row.text, status, read_edits(row, case.text, None)).columns | {"round_trip": None}


def make_rewriter(what: str, preset: str | None, cases: Sequence[RewriteCase], gpu_id: int | None) -> System:
    if not preset:
        if what == "default" or is_pipeline(what):
            return RewritingPipeline(DEFAULT_PIPELINE if what == "default" else what, gpu_id)
        if Path(what).is_file():
            return RewriteFile(Path(what), cases)
    raise SmertiError(
        f"There is no rewriter {f'{what}:{preset}' if preset else what!r}. Cases with a target take default, "
        "a pipeline's name or folder with no preset, or a file of outputs."
    )


def find_rewriters(folder: Path) -> list[str]:
    """The rewriters that the project's commands saved in a folder."""
    saved = [*sorted(folder.glob("*/model-best")), *sorted(folder.glob("rewriters/*/model-best"))]
    found = [str(path) for path in saved if _rewriters(str(path))]
    if not found:
        raise SmertiError(f"{folder} has no rewriters/NAME/model-best. Give a folder such as training/main.")
    return found


def _rewriters(pipeline: str) -> list[dict[str, Any]]:
    return [pipe for pipe in read_components(pipeline) if pipe.get("factory") == REWRITER]


def _rewrite(engine: Driver, asked: dict[int, tuple[str, str | None]]) -> dict[int, Outcome]:
    """Each text rewritten to its value, where the engine knows that value."""
    requests = {
        index: Order(text, {"target": value})
        for index, (text, value) in asked.items()
        if value and match_label(value, engine.labels)
    }
    results = engine(list(requests.values())) if requests else []
    return {index: result for index, (result,) in zip(requests, results, strict=True)}


def _unsupported(case: RewriteCase) -> Output:
    return REWRITING.outcome(case.text, UNSUPPORTED).columns
