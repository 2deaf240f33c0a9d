"""Running and scoring each system, unless an earlier run finished it, and writing the results."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from spacy.util import minibatch

from ..edits import Edit
from ..errors import SmertiError
from ..files.writers import to_utf8
from .cases import RATES, Case
from .judges import Judges
from .metrics import Rewrite, Scale, pooled_scale, scaled_slor, score_lines
from .report import render_report
from .saving import remembered, write_json, write_table, write_whole
from .summary import compare
from .systems import UNSUPPORTED, Output, System

RESULTS, REPORT, OUTPUTS = "results.json", "report.html", "outputs"
# Outputs between two steps of the progress bar. Fewer would leave the judges' batches half empty.
BATCH_LINES = 256

# Given a title and a total, opens a bar whose `update(count)` is called as work is done.
Progress = Callable[[str, int], AbstractContextManager[Any]]


@dataclass
class Comparison:
    cases: Sequence[Case]
    systems: Mapping[str, System]
    judges: Judges
    folder: Path
    progress: Progress
    # `None` scales SLOR over the systems compared.
    scale: Scale | None = None
    samples: int = 4
    seed: int = 0

    def run(self) -> dict[str, Any]:
        self._check_judges()
        samples = _sample_lines(self.cases, self.samples, self.seed)
        requests = [*self.cases, *(case._replace(mask_rate=rate) for case in samples for rate in RATES)]
        outputs, scores = {}, {}
        for name, system in self.systems.items():
            key, saved = _digest(requests, system.describe()), self.folder / "finished" / name
            outputs[name] = remembered(saved / "outputs.json", key, partial(self._write, name, requests))
            own = outputs[name][: len(self.cases)]
            key = _digest(self.cases, own, self.judges.names, version("spacy-smerti"))
            scores[name] = dict(remembered(saved / "scores.json", key, partial(self._score, name, own)))
        lines = [line for own in scores.values() for line in own.values()]
        if not lines:
            raise SmertiError("No system could take any of the cases. Add one that can, such as --system default.")
        raw = [line["slor"] for line in lines]
        scale = self.scale or pooled_scale(raw)
        for line, scaled in zip(lines, scaled_slor(raw, scale).tolist(), strict=True):
            line["slor"] = scaled
        results = {
            "cases": len(self.cases),
            "judges": self.judges.names,
            "slor_scale": {"mean": scale[0], "deviation": scale[1], "pooled": self.scale is None},
            "seed": self.seed,
            "statuses": {
                name: dict(Counter(output["status"] for output in own[: len(self.cases)]))
                for name, own in outputs.items()
            },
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
        for name, own in outputs.items():
            rows = [case._asdict() | own[i] | {"scores": scores[name].get(i)} for i, case in enumerate(self.cases)]
            write_table(self.folder / OUTPUTS / f"{name}.jsonl", rows)
        write_json(self.folder / RESULTS, results)
        write_whole(self.folder / REPORT, to_utf8(render_report(results)))
        return results

    def _check_judges(self) -> None:
        for name, system in self.systems.items():
            writers = {Path(model).name.lower() for model in system.model_names()}
            for role, judge in self.judges.names.items():
                if Path(judge).name.lower() in writers:
                    raise SmertiError(
                        f"{name} writes with {judge}, which would be judging its own text. Set another --{role}-judge."
                    )

    def _write(self, name: str, requests: Sequence[Case]) -> list[Output]:
        self.judges.load()
        outputs = {}
        with self.progress(f"{name}: writing", len(requests)) as bar:
            for index, output in self.systems[name].run(requests):
                outputs[index] = output
                bar.update(1)
        return [outputs[index] for index in range(len(requests))]

    def _score(self, name: str, outputs: Sequence[Output]) -> list[tuple[int, dict[str, float]]]:
        """A text that a system took and then left unchanged is scored as it stands."""
        rewrites = {
            index: Rewrite(case.text, case.entity, output["replaced"], [Edit(**edit) for edit in output["edits"]])
            for index, (case, output) in enumerate(zip(self.cases, outputs, strict=True))
            if output["status"] != UNSUPPORTED
        }
        lines = []
        with self.progress(f"{name}: scoring", len(rewrites)) as bar:
            for batch in minibatch(rewrites.values(), BATCH_LINES):
                lines += score_lines(batch, self.judges)
                bar.update(len(batch))
        return list(zip(rewrites, lines, strict=True))


def _sample_lines(cases: Sequence[Case], number: int, seed: int) -> list[Case]:
    """Random lines, taking the parts of speech in turn."""
    lines = list({(case.text, case.entity): case for case in cases}.values())
    by_pos: dict[str | None, list[Case]] = {case.pos: [] for case in lines}
    for case in random.Random(seed).sample(lines, len(lines)):
        by_pos[case.pos].append(case)
    return [case for case in chain(*zip_longest(*by_pos.values())) if case][:number]


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
