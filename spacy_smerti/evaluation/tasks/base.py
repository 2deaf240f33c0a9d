"""What sets one task apart from another, as far as its evaluation is concerned."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy

from ...core.errors import SmertiError
from ...core.settings import PRESETS
from ...files import Row
from ...files.rows import blaming
from ...jobs.task_kinds import Outcome, TaskKind
from ..judges import Judges

# The columns that `smerti replace` or `smerti rewrite` adds to a row.
Output = dict[str, Any]
# The measures of one case's output, or the counts that they are made from.
LineScores = dict[str, Any]
Outputs = dict[str, list[Output]]
# For each system, from the index of each case that it took to its measures.
Scores = dict[str, dict[int, LineScores]]
Results = Mapping[str, Any]


class Measure(NamedTuple):
    label: str
    meaning: str
    # 1 if more is better and -1 if less is. The others describe, and have no best.
    direction: int = 0


class EvaluationTask:
    """Made from a file of cases, each a named tuple, and from the values of those of its `flags` that were given."""

    name: ClassVar[str]
    job: ClassVar[TaskKind]
    presets: ClassVar[tuple[str, ...]] = PRESETS
    flags: ClassVar[tuple[str, ...]] = ()
    # Ends the sentence "This flag is for".
    purpose: ClassVar[str]
    # What to do when no system takes any case.
    advice: ClassVar[str] = "Add one that can, such as --system default."
    # Cases that agree in these fields are not independent, so the bootstrap draws them together.
    line_fields: ClassVar[tuple[str, ...]] = ("text", "entity")
    # The fields of a case to break the results down by.
    breakdowns: ClassVar[tuple[str, ...]]
    # Samples take the values of these fields in turn, or else those of the first breakdown.
    sample_groups: ClassVar[tuple[str, ...]] = ()
    # A breakdown in which each value has a whole table of the `printed` measures.
    tabled_by: ClassVar[str | None] = None

    title: ClassVar[str]
    measures: ClassVar[Mapping[str, Measure]]
    # The measures in the first table and its chart, in the breakdowns, and in the terminal.
    main: ClassVar[tuple[str, ...]]
    broken_down: ClassVar[tuple[str, ...]]
    printed: ClassVar[tuple[str, ...]]
    # Scores run from 0 to 1, or from 0 to 100.
    in_percent: ClassVar[bool] = False

    judges: Judges

    def __init__(self, path: Path, rows: Sequence[Row]) -> None:
        self.cases = []
        for row in rows:
            with blaming(path, row):
                # A bad row can't be skipped, since files of outputs are matched to the cases line for line.
                if row.problem:
                    raise SmertiError(f"{row.problem}.")
                self.cases.append(self.read_case(row))

    @staticmethod
    def recognises(rows: Sequence[Row]) -> bool:
        raise NotImplementedError

    def read_case(self, row: Row) -> Any:
        raise NotImplementedError

    def way_back(self, case: Any, new_text: str) -> Mapping[str, Any] | None:
        """The text and settings that should undo an output, for a task that measures the round trip."""
        return None

    def output(self, outcome: Outcome, returned: Outcome | None = None) -> Output:
        return outcome.columns | {"smerti_score": outcome.shown_score}

    def score_lines(self, lines: Sequence[tuple[Any, Output]]) -> list[LineScores]:
        raise NotImplementedError

    @staticmethod
    def figures(draws: numpy.ndarray, lines: Sequence[Mapping[str, Any]]) -> dict[str, numpy.ndarray]:
        """From how often each draw holds each line, each figure in each draw. The first ranks the systems."""
        raise NotImplementedError

    def conclude(self, outputs: Outputs, scores: Scores) -> dict[str, Any]:
        """Finish the scores that depend on every system's lines, and give the task's own part of the results."""
        return {}

    def variations(self, case: Any) -> list[Any]:
        """Cases that are run only to be shown, in place of this sample."""
        return []

    def sample(self, case: Any, outputs: Mapping[str, Sequence[Output]]) -> dict[str, Any]:
        """For the results: a case, with each system's output for it or for each of its variations."""
        return {**case._asdict(), "outputs": {system: own[0] for system, own in outputs.items()}}

    def show_sample(self, sample: Mapping[str, Any]) -> tuple[str, str, Sequence[str], dict[str, list[str]]]:
        """Its title and a note as text; then the headings of a table and each system's cells, as HTML."""
        raise NotImplementedError

    def tables(self, results: Results) -> list[list[list[str]]]:
        """More to print, each as rows of cells."""
        return []

    def sections(self, results: Results) -> dict[str, str]:
        """More for the report: from each title to its HTML."""
        return {}

    def terms(self, results: Results) -> list[tuple[str, str]]:
        """What ends the report's glossary."""
        return []
