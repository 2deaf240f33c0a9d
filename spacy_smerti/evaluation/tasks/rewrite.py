"""Attribute rewriting. A case is a text and a target, perhaps with the text's own label and reference rewrites."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import SmertiError
from ...core.settings import REWRITE_PRESETS
from ...files import Row
from ...files.rows import find_field
from ...jobs.labels import read_label
from ...jobs.task_kinds import REWRITING, Outcome
from ..cases import read_nested, read_texts
from ..judges import FLUENCY, AttributeJudge, Judges
from ..markup import marked_output, safe
from ..metrics.rewrite import figures, score_lines
from .base import EvaluationTask, LineScores, Measure, Output

logger = logging.getLogger("spacy_smerti")

MEASURES = {
    "g": Measure("G", "The geometric mean of accuracy and BLEU.", 1),
    "behind_leader": Measure(
        "Behind",
        "The leader's G less this one's, or its accuracy where there are no references. "
        "An interval that holds 0 shows no difference.",
    ),
    "accuracy": Measure("Accuracy", "The percentage of outputs in which the attribute's judge finds the target.", 1),
    "reference_bleu": Measure("BLEU", "Against the cases' references.", 1),
    "self_bleu": Measure("Self-BLEU", "Against the input. A system that changes nothing has 100."),
    "perplexity": Measure("Perplexity", "For each subword, under the judge of fluency. Lower is better.", -1),
    "round_trip_bleu_1": Measure(
        "Round-trip BLEU-1",
        "Against the input, once the output is rewritten back to the input's label. A system that changes nothing "
        "has 100, and a file of outputs has none.",
    ),
    "round_trip_bleu_4": Measure("Round-trip BLEU-4", "The same, with runs of up to four words."),
    "changed": Measure("Changed", "The percentage of outputs that differ from the input, case and spacing aside."),
}


class RewriteCase(NamedTuple):
    text: str
    target: str
    label: str | None = None
    references: tuple[str, ...] = ()
    domain: str | None = None


class RewriteEvaluation(EvaluationTask):
    name = "rewrite"
    job = REWRITING
    presets = REWRITE_PRESETS
    flags = ("fluency_judge", "attribute_judge", "judge_label_field")
    purpose = "rewrites, whose cases have a target and no entity"
    advice = "Add one that knows their targets: the default knows positive and negative."
    line_fields = ("text",)
    breakdowns = ("target", "domain")
    sample_groups = ("domain", "target")
    tabled_by = "domain"
    title = "Comparison of attribute rewriters"
    measures = MEASURES
    main = broken_down = ("g", "accuracy", "reference_bleu", "self_bleu")
    printed = (*main, "round_trip_bleu_1", "round_trip_bleu_4", "perplexity")
    in_percent = True

    figures = staticmethod(figures)

    def __init__(
        self,
        path: Path,
        rows: Sequence[Row],
        fluency_judge: str = "",
        attribute_judge: str = "",
        judge_label_field: str | None = None,
    ) -> None:
        super().__init__(path, rows)
        for field, lost in (("references", "BLEU against references or G"), ("label", "round-trip BLEU")):
            lacking = [row.line for row, case in zip(rows, self.cases, strict=True) if not getattr(case, field)]
            if 0 < len(lacking) < len(rows):
                message = '%s: %d cases lack "%s", first on line %d. A table that holds one has no %s.'
                logger.warning(message, path, len(lacking), field, lacking[0], lost)
        if not attribute_judge:
            raise SmertiError(
                "Rewrites need a judge of their attribute that no system uses. Give --attribute-judge a file of "
                "labelled texts to fit one on, such as the training split, or the name of a Hugging Face classifier."
            )
        attribute = AttributeJudge(attribute_judge, label_field=judge_label_field)
        attribute.check_targets([case.target for case in self.cases])
        self.judges = Judges(fluency=fluency_judge or FLUENCY, content=None, tone=None, attribute=attribute)

    @staticmethod
    def recognises(rows: Sequence[Row]) -> bool:
        """Cases that name an entity are exchanges, whatever other columns they have."""
        fields = next((row.fields for row in rows if row.fields), {})
        return bool(find_field(fields, ["target"])) and not find_field(fields, ["entity"])

    def read_case(self, row: Row) -> RewriteCase:
        target = read_label(row, "target")
        if target is None:
            raise SmertiError('the case has no "target". Give each a text and a target.')
        references = read_texts("references", read_nested(row, "references"))
        return RewriteCase(row.text, target, read_label(row, "label"), references, read_label(row, "domain"))

    def way_back(self, case: RewriteCase, new_text: str) -> Mapping[str, Any] | None:
        return {"text": new_text, "target": case.label} if case.label else None

    def output(self, outcome: Outcome, returned: Outcome | None = None) -> Output:
        return super().output(outcome) | {"round_trip": returned and returned.text}

    def score_lines(self, lines: Sequence[tuple[RewriteCase, Output]]) -> list[LineScores]:
        return score_lines(lines, self.judges)

    def show_sample(self, sample: Mapping[str, Any]) -> tuple[str, str, Sequence[str], dict[str, list[str]]]:
        rows = {
            system: [marked_output(sample["text"], output), safe(output["round_trip"] or "")]
            for system, output in sample["outputs"].items()
        }
        title = f"From {sample['label']} to" if sample["label"] else "To"
        about = f"References: {' | '.join(sample['references'])}" if sample["references"] else ""
        domain = f", in {sample['domain']}" if sample["domain"] else ""
        return f"{title} {sample['target']}{domain}", about, ["Rewrite", "Rewritten back"], rows
