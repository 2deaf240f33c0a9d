"""The report on attribute rewriters."""

from collections.abc import Mapping
from typing import Any

from ..charts import safe
from ..page import Measure, Page, marked_output, sample_section

CHARTED = ("g", "accuracy", "reference_bleu", "self_bleu")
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
_ABOUT_SAMPLES = """Drawn at random, taking the targets in turn. <mark class="fill"><ins>New words</ins></mark> and
<mark class="grammar"><ins>repairs</ins></mark> are marked."""


def render_report(results: Mapping[str, Any]) -> str:
    return Page(results, MEASURES, in_percent=True).render(
        "Comparison of attribute rewriters", comparison=_comparison, about_samples=_ABOUT_SAMPLES, sample=_sample
    )


def _comparison(page: Page, comparison: Mapping[str, Any]) -> str:
    overall = comparison["overall"]
    measured = [name for name in CHARTED if name in overall["systems"][overall["leader"]]]
    by_target = [page.breakdown(name, "target", comparison["by"]["target"]) for name in measured]
    main = page.overall(overall, (*CHARTED, "behind_leader"), CHARTED, "Fluency, and how much changed")
    return "\n".join([main, "<h3>By target</h3>", *by_target])


def _sample(page: Page, sample: Mapping[str, Any]) -> str:
    rows = {
        system: [marked_output(sample["text"], output), safe(output["round_trip"] or "")]
        for system, output in sample["outputs"].items()
    }
    references = f"References: {' | '.join(sample['references'])}" if sample["references"] else ""
    grid = page.grid(["Rewrite", "Rewritten back"], rows, references and f"<small>{safe(references)}</small>")
    about = f"from {sample['label']}" if sample["label"] else ""
    return sample_section(f"To {sample['target']}", about, sample["text"], grid)
