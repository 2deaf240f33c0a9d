"""Comparing systems of text exchange."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ..core.edits import Edit
from .cases import RATES, Case
from .metrics import Rewrite, Scale, pooled_scale, scaled_slor, score_lines
from .report import render_report
from .summary import compare
from .systems import Output
from .trial import Trial


@dataclass
class Comparison(Trial):
    # `None` scales SLOR over the systems compared.
    scale: Scale | None = None

    advice: ClassVar[str] = "Add one that can, such as --system default."

    def run(self) -> dict[str, Any]:
        lines = {(case.text, case.entity): case for case in self.cases}
        samples = self._draw_samples([(case.pos, case) for case in lines.values()])
        requests = [*self.cases, *(case._replace(mask_rate=rate) for case in samples for rate in RATES)]
        outputs, scores = self._finish_systems(requests)
        scale = self._scale_slor([line for own in scores.values() for line in own.values()])
        results = {
            "cases": len(self.cases),
            "judges": self.judges.names,
            "slor_scale": {"mean": scale[0], "deviation": scale[1], "pooled": self.scale is None},
            "seed": self.seed,
            "statuses": self._count_statuses(outputs),
            "comparisons": compare(self.cases, scores, self.seed),
            "samples": [
                {
                    **case._asdict(),
                    "rates": RATES,
                    "outputs": {n: own[at : at + len(RATES)] for n, own in outputs.items()},
                }
                for case, at in zip(samples, range(len(self.cases), len(requests), len(RATES)), strict=True)
            ],
        }
        self._save(outputs, scores, results, render_report(results))
        return results

    def _scale_slor(self, lines: Sequence[dict[str, float]]) -> Scale:
        raw = [line["slor"] for line in lines]
        scale = self.scale or pooled_scale(raw)
        for line, scaled in zip(lines, scaled_slor(raw, scale).tolist(), strict=True):
            line["slor"] = scaled
        return scale

    def _score_lines(self, lines: Sequence[tuple[Case, Output]]) -> list[dict[str, float]]:
        rewrites = [
            Rewrite(case.text, case.entity, output["replaced"], [Edit(**edit) for edit in output["edits"]])
            for case, output in lines
        ]
        return score_lines(rewrites, self.judges)
