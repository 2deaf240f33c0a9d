"""Text exchange, by the paper's metrics."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from ...core.edits import Edit
from ...core.errors import SmertiError
from ...core.results import MASK
from ...core.settings import Settings
from ...files import Row
from ...jobs.task import Task
from ...jobs.task_kinds import EXCHANGING
from ..cases import RATES, read_words
from ..judges import CONTENT, FLUENCY, TONE, Judges
from ..markup import marked_output, safe
from ..metrics.exchange import ExchangeLine, Scale, check_scale, pooled_scale, scaled_slor, score_lines, stes
from .base import EvaluationTask, LineScores, Measure, Output, Outputs, Results, Scores
from .rewrite import RewriteEvaluation

MEASURES = {
    "stes": Measure("STES", "The harmonic mean of SPA, SLOR and CSS.", 1),
    "behind_leader": Measure(
        "Behind", "The leader's STES less this one's. An interval that holds 0 shows no difference."
    ),
    "spa": Measure("SPA", "The share of texts that keep their VADER sentiment class.", 1),
    "slor": Measure("SLOR", "Fluency under a language model, allowing for rare words, from 0 to 1.", 1),
    "css": Measure("CSS", "The cosine of the output and the replacement entity.", 1),
    "tone": Measure(
        "Tone", "The share that keep their class under a sentiment classifier: a second opinion on SPA.", 1
    ),
    "has_entity": Measure("Has entity", "The share that hold the replacement entity.", 1),
    "garbled": Measure("Garbled", "The share whose raw SLOR fell by more than 1 nat a word. Lower is better.", -1),
    "repeats": Measure(
        "Repeats", "The share that repeat more words than the input, as stuffing does. Lower is better.", -1
    ),
    "achieved_rate": Measure("Achieved rate", "The share of the other words that were rewritten."),
    "kept": Measure("Kept", "The share of the input's words that are in the output."),
    "length": Measure("Length", "The output's length in words against the input's."),
}


class ExchangeCase(NamedTuple):
    text: str
    entity: str
    mask_rate: float
    domain: str | None = None
    pos: str | None = None
    instead_of: str | None = None


def read_exchange(row: Row) -> ExchangeCase:
    asked = Task(EXCHANGING).orders(row)[0].settings
    if asked["entity"] is None:
        raise SmertiError('the case has no "entity". Give each a text and an entity or, for rewriting, a target.')
    rate = Settings().mask_rate if asked["mask_rate"] is None else float(asked["mask_rate"])
    labels = read_words(row, "domain"), read_words(row, "pos")
    return ExchangeCase(row.text, asked["entity"], rate, *labels, asked["instead_of"])


class ExchangeEvaluation(EvaluationTask):
    name = "exchange"
    job = EXCHANGING
    flags = ("fluency_judge", "content_judge", "tone_judge", "slor_scale")
    purpose = "exchanges, and these cases have a target and no entity"
    breakdowns = ("pos", "domain", "mask_rate")
    title = "Comparison of text exchange systems"
    measures = MEASURES
    main = ("stes", "spa", "slor", "css")
    broken_down = (*main, "garbled", "achieved_rate")
    printed = (*main, "tone", "garbled", "repeats", "achieved_rate")

    read_case = staticmethod(read_exchange)

    def __init__(
        self,
        path: Path,
        rows: Sequence[Row],
        fluency_judge: str = "",
        content_judge: str = "",
        tone_judge: str = "",
        slor_scale: Scale | None = None,
    ) -> None:
        if slor_scale:
            check_scale(slor_scale)
        super().__init__(path, rows)
        tone = None if tone_judge == "none" else tone_judge or TONE
        self.judges = Judges(fluency=fluency_judge or FLUENCY, content=content_judge or CONTENT, tone=tone)
        self._scale = slor_scale

    @staticmethod
    def recognises(rows: Sequence[Row]) -> bool:
        return not RewriteEvaluation.recognises(rows)

    def score_lines(self, lines: Sequence[tuple[ExchangeCase, Output]]) -> list[LineScores]:
        written = [
            ExchangeLine(case.text, case.entity, output["replaced"], [Edit(**edit) for edit in output["edits"]])
            for case, output in lines
        ]
        return score_lines(written, self.judges)

    @staticmethod
    def figures(draws: numpy.ndarray, lines: Sequence[Mapping[str, Any]]) -> dict[str, numpy.ndarray]:
        means = {name: draws @ [line[name] for line in lines] / draws.sum(axis=1) for name in lines[0]}
        return {"stes": stes(means["spa"], means["slor"], means["css"]), **means}

    def conclude(self, outputs: Outputs, scores: Scores) -> dict[str, Any]:
        lines = [line for own in scores.values() for line in own.values()]
        raw = [line["slor"] for line in lines]
        scale = self._scale or pooled_scale(raw)
        for line, scaled in zip(lines, scaled_slor(raw, scale).tolist(), strict=True):
            line["slor"] = scaled
        return {"slor_scale": {"mean": scale[0], "deviation": scale[1], "pooled": self._scale is None}}

    def variations(self, case: ExchangeCase) -> list[ExchangeCase]:
        return [case._replace(mask_rate=rate) for rate in RATES]

    def sample(self, case: ExchangeCase, outputs: Mapping[str, Sequence[Output]]) -> dict[str, Any]:
        return {**case._asdict(), "rates": RATES, "outputs": outputs}

    def show_sample(self, sample: Mapping[str, Any]) -> tuple[str, str, Sequence[str], dict[str, list[str]]]:
        rows = {}
        for system, outputs in sample["outputs"].items():
            masks = any(output["masked"].count(MASK) > sample["text"].count(MASK) for output in outputs)
            rows[system] = [
                (f"<small>{safe(output['masked'])}</small>" if masks and output["status"] == "ok" else "")
                + marked_output(sample["text"], output)
                for output in outputs
            ]
        about = ", ".join(filter(None, (sample["pos"], sample["domain"])))
        return sample["entity"], about, [f"Mask rate {rate}" for rate in sample["rates"]], rows

    def terms(self, results: Results) -> list[tuple[str, str]]:
        scale = results["slor_scale"]
        source = "over the outputs of all these systems" if scale["pooled"] else "fixed"
        return [("SLOR's scale", f"Mean {scale['mean']:.3f} and deviation {scale['deviation']:.3f}, {source}.")]
