"""A comparison: run and score each system, unless an earlier run finished it, and save the results."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import chain, zip_longest
from operator import attrgetter
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from ..core.errors import SmertiError
from ..files.writers import to_utf8
from .report import Report
from .saving import digest, remembered, write_json, write_table, write_whole
from .summary import compare
from .systems import UNSUPPORTED, System
from .tasks.base import EvaluationTask, LineScores, Output, Outputs, Scores

RESULTS, REPORT, OUTPUTS = "results.json", "report.html", "outputs"
# Outputs between two steps of the progress bar. Fewer would leave the judges' batches half empty.
BATCH_LINES = 256

# Given a title and a total, opens a bar whose `update(count)` is called as work is done.
Progress = Callable[[str, int], AbstractContextManager[Any]]


@dataclass
class Comparison:
    task: EvaluationTask
    systems: Mapping[str, System]
    folder: Path
    progress: Progress
    samples: int = 4
    seed: int = 0

    def run(self) -> dict[str, Any]:
        cases, samples, requests = self.task.cases, self._draw_samples(), list(self.task.cases)
        shown = []
        for index in samples:
            variations = self.task.variations(cases[index])
            shown.append(range(len(requests), len(requests) + len(variations)) or [index])
            requests += variations
        outputs, scores = self._finish_systems(requests)
        results = {
            "task": self.task.name,
            "cases": len(cases),
            "judges": self.task.judges.names,
            **self.task.conclude(outputs, scores),
            "seed": self.seed,
            "statuses": {name: Counter(each["status"] for each in own[: len(cases)]) for name, own in outputs.items()},
            "comparisons": compare(cases, scores, self.seed, type(self.task)),
            "samples": [
                self.task.sample(cases[index], {name: [own[i] for i in places] for name, own in outputs.items()})
                for index, places in zip(samples, shown, strict=True)
            ],
        }
        for name, own in outputs.items():
            rows = [case._asdict() | own[i] | {"scores": scores[name].get(i)} for i, case in enumerate(cases)]
            write_table(self.folder / OUTPUTS / f"{name}.jsonl", rows)
        write_json(self.folder / RESULTS, results)
        write_whole(self.folder / REPORT, to_utf8(Report(self.task, results).render()))
        return results

    def _finish_systems(self, requests: Sequence[Any]) -> tuple[Outputs, Scores]:
        """`requests` are the cases, and then any others whose outputs are only shown."""
        self._check_judges()
        outputs, scores = {}, {}
        for name, system in self.systems.items():
            key, saved = digest(requests, system.describe()), self.folder / "finished" / name
            outputs[name] = remembered(saved / "outputs.json", key, partial(self._write, name, requests))
            own = outputs[name][: len(self.task.cases)]
            key = digest(self.task.cases, own, self.task.judges.describe(), version("spacy-smerti"))
            scores[name] = dict(remembered(saved / "scores.json", key, partial(self._score, name, own)))
        if not any(scores.values()):
            raise SmertiError(f"No system could take any of the cases. {self.task.advice}")
        return outputs, scores

    def _draw_samples(self) -> list[int]:
        """The indices of some distinct lines: at random, taking the task's groups in turn."""
        group_of = attrgetter(*self.task.sample_groups or self.task.breakdowns[:1])
        line_of = attrgetter(*self.task.line_fields)
        lines = list({line_of(case): (group_of(case), index) for index, case in enumerate(self.task.cases)}.values())
        groups: dict[Any, list[int]] = {group: [] for group, _ in lines}
        for group, index in random.Random(self.seed).sample(lines, len(lines)):
            groups[group].append(index)
        return [index for index in chain(*zip_longest(*groups.values())) if index is not None][: self.samples]

    def _check_judges(self) -> None:
        for name, system in self.systems.items():
            writers = {Path(model).name.lower() for model in system.model_names()}
            for role, judge in self.task.judges.names.items():
                if Path(judge).name.lower() in writers:
                    raise SmertiError(
                        f"{name} writes with {judge}, which would be judging its own text. Set another --{role}-judge."
                    )

    def _write(self, name: str, requests: Sequence[Any]) -> list[Output]:
        if self.task.judges.names:
            self.task.judges.load()
        outputs = {}
        with self.progress(f"{name}: writing", len(requests)) as bar:
            for index, output in self.systems[name].run(requests):
                outputs[index] = output
                bar.update(1)
        return [outputs[index] for index in range(len(requests))]

    def _score(self, name: str, outputs: Sequence[Output]) -> list[tuple[int, LineScores]]:
        """A text that a system took and then left unchanged is scored as it stands."""
        taken = [index for index, output in enumerate(outputs) if output["status"] != UNSUPPORTED]
        lines = []
        with self.progress(f"{name}: scoring", len(taken)) as bar:
            for batch in minibatch(taken, BATCH_LINES):
                lines += self.task.score_lines([(self.task.cases[index], outputs[index]) for index in batch])
                bar.update(len(batch))
        return list(zip(taken, lines, strict=True))
