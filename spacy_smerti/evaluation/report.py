"""The report on systems of text exchange."""

from collections.abc import Mapping
from typing import Any

from ..core.results import MASK
from .charts import safe
from .page import Measure, Page, marked_output, sample_section

PAPER_METRICS = ("stes", "spa", "slor", "css")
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
BREAKDOWN_TITLES = {"pos": "part of speech", "domain": "data set", "mask_rate": "mask rate"}
_ABOUT_SAMPLES = """Drawn at random, and run at each rate. The masked text is above the output, in which
<mark class="entity"><ins>the entity</ins></mark>, <mark class="fill"><ins>fills</ins></mark> and
<mark class="grammar"><ins>repairs</ins></mark> are marked."""


def render_report(results: Mapping[str, Any]) -> str:
    scale = results["slor_scale"]
    source = "over the outputs of all these systems" if scale["pooled"] else "fixed"
    return Page(results, MEASURES).render(
        "Comparison of text exchange systems",
        comparison=_comparison,
        about_samples=_ABOUT_SAMPLES,
        sample=_sample,
        terms=[("SLOR's scale", f"Mean {scale['mean']:.3f} and deviation {scale['deviation']:.3f}, {source}.")],
    )


def _comparison(page: Page, comparison: Mapping[str, Any]) -> str:
    main = (*PAPER_METRICS, "behind_leader")
    parts = [page.overall(comparison["overall"], main, PAPER_METRICS, "Guards, and how much changed")]
    for field, tables in comparison["by"].items():
        first, *others = (
            page.breakdown(measure, BREAKDOWN_TITLES[field], tables)
            for measure in (*PAPER_METRICS, "garbled", "achieved_rate")
        )
        parts.append(f"<h3>By {BREAKDOWN_TITLES[field]}</h3>{first}")
        parts.append(
            f"<details><summary>SPA, SLOR, CSS, garbled and achieved rate</summary>{''.join(others)}</details>"
        )
    return "\n".join(parts)


def _sample(page: Page, sample: Mapping[str, Any]) -> str:
    rows = {}
    for system, outputs in sample["outputs"].items():
        masks = any(output["masked"].count(MASK) > sample["text"].count(MASK) for output in outputs)
        rows[system] = [
            (f"<small>{safe(output['masked'])}</small>" if masks and output["status"] == "ok" else "")
            + marked_output(sample["text"], output)
            for output in outputs
        ]
    about = ", ".join(filter(None, (sample["pos"], sample["domain"])))
    grid = page.grid((f"Mask rate {rate}" for rate in sample["rates"]), rows)
    return sample_section(sample["entity"], about, sample["text"], grid)
