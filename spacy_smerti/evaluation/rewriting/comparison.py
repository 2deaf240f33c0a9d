"""Comparing attribute rewriters."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ..summary import Tabulation, compare
from ..systems import Output
from ..trial import Trial
from .cases import RewriteCase
from .metrics import figures, score_lines
from .report import render_report

REWRITES = Tabulation(breakdowns=["target"], line_fields=["text"], figures=figures)


class RewriteComparison(Trial):
    advice: ClassVar[str] = "Add one that knows their targets: the default knows positive and negative."

    def run(self) -> dict[str, Any]:
        self.judges.attribute.check_targets([case.target for case in self.cases])
        outputs, scores = self._finish_systems(self.cases)
        samples = self._draw_samples([(case.target, index) for index, case in enumerate(self.cases)])
        results = {
            "task": "rewrite",
            "cases": len(self.cases),
            "judges": self.judges.names,
            "seed": self.seed,
            "statuses": self._count_statuses(outputs),
            "comparisons": compare(self.cases, scores, self.seed, REWRITES),
            "samples": [
                {**self.cases[index]._asdict(), "outputs": {name: own[index] for name, own in outputs.items()}}
                for index in samples
            ],
        }
        self._save(outputs, scores, results, render_report(results))
        return results

    def _describe_judges(self) -> Any:
        return [self.judges.attribute.describe(), self.judges.fluency.name]

    def _score_lines(self, lines: Sequence[tuple[RewriteCase, Output]]) -> list[dict[str, Any]]:
        return score_lines(lines, self.judges)
