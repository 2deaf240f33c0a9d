"""What every comparison does: run and score each system, unless an earlier run finished it, and save the results."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, ClassVar

from spacy.util import minibatch

from ..core.errors import SmertiError
from ..files.writers import to_utf8
from .saving import digest, remembered, write_json, write_table, write_whole
from .systems import UNSUPPORTED, Output, System

RESULTS, REPORT, OUTPUTS = "results.json", "report.html", "outputs"
# Outputs between two steps of the progress bar. Fewer would leave the judges' batches half empty.
BATCH_LINES = 256

# Given a title and a total, opens a bar whose `update(count)` is called as work is done.
Progress = Callable[[str, int], AbstractContextManager[Any]]
Outputs = dict[str, list[Output]]
# For each system, from the index of each case that it took to its measures.
Scores = dict[str, dict[int, dict[str, Any]]]


@dataclass
class Trial:
    cases: Sequence[Any]
    systems: Mapping[str, System]
    # Has `names`, from each role to its model, and `load()`.
    judges: Any
    folder: Path
    progress: Progress
    samples: int = 4
    seed: int = 0

    # What to do when no system takes any case.
    advice: ClassVar[str]

    def _score_lines(self, lines: Sequence[tuple[Any, Output]]) -> list[dict[str, Any]]:
        """The measures of each case with its output."""
        raise NotImplementedError

    def _describe_judges(self) -> Any:
        """Plain data that changes whenever the scores may."""
        return self.judges.names

    def _finish_systems(self, requests: Sequence[Any]) -> tuple[Outputs, Scores]:
        """`requests` are the cases, and then any others whose outputs are only shown."""
        self._check_judges()
        outputs, scores = {}, {}
        for name, system in self.systems.items():
            key, saved = digest(requests, system.describe()), self.folder / "finished" / name
            outputs[name] = remembered(saved / "outputs.json", key, partial(self._write, name, requests))
            own = outputs[name][: len(self.cases)]
            key = digest(self.cases, own, self._describe_judges(), version("spacy-smerti"))
            scores[name] = dict(remembered(saved / "scores.json", key, partial(self._score, name, own)))
        if not any(scores.values()):
            raise SmertiError(f"No system could take any of the cases. {self.advice}")
        return outputs, scores

    def _draw_samples(self, lines: Sequence[tuple[str | None, Any]]) -> list[Any]:
        """Some of the lines, each given after its group: at random, taking the groups in turn."""
        groups: dict[str | None, list[Any]] = {group: [] for group, _ in lines}
        for group, line in random.Random(self.seed).sample(lines, len(lines)):
            groups[group].append(line)
        return [line for line in chain(*zip_longest(*groups.values())) if line is not None][: self.samples]

    def _count_statuses(self, outputs: Outputs) -> dict[str, dict[str, int]]:
        return {
            name: dict(Counter(output["status"] for output in own[: len(self.cases)])) for name, own in outputs.items()
        }

    def _save(self, outputs: Outputs, scores: Scores, results: Mapping[str, Any], report: str) -> None:
        for name, own in outputs.items():
            rows = [case._asdict() | own[i] | {"scores": scores[name].get(i)} for i, case in enumerate(self.cases)]
            write_table(self.folder / OUTPUTS / f"{name}.jsonl", rows)
        write_json(self.folder / RESULTS, results)
        write_whole(self.folder / REPORT, to_utf8(report))

    def _check_judges(self) -> None:
        for name, system in self.systems.items():
            writers = {Path(model).name.lower() for model in system.model_names()}
            for role, judge in self.judges.names.items():
                if Path(judge).name.lower() in writers:
                    raise SmertiError(
                        f"{name} writes with {judge}, which would be judging its own text. Set another --{role}-judge."
                    )

    def _write(self, name: str, requests: Sequence[Any]) -> list[Output]:
        self.judges.load()
        outputs = {}
        with self.progress(f"{name}: writing", len(requests)) as bar:
            for index, output in self.systems[name].run(requests):
                outputs[index] = output
                bar.update(1)
        return [outputs[index] for index in range(len(requests))]

    def _score(self, name: str, outputs: Sequence[Output]) -> list[tuple[int, dict[str, Any]]]:
        """A text that a system took and then left unchanged is scored as it stands."""
        taken = [index for index, output in enumerate(outputs) if output["status"] != UNSUPPORTED]
        lines = []
        with self.progress(f"{name}: scoring", len(taken)) as bar:
            for batch in minibatch(taken, BATCH_LINES):
                lines += self._score_lines([(self.cases[index], outputs[index]) for index in batch])
                bar.update(len(batch))
        return list(zip(taken, lines, strict=True))
