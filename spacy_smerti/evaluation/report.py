"""The results as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from ..edits import Edit
from ..results import MASK
from ..review.markup import fragment, render_row
from .charts import bar_chart, colours_for, safe
from .summary import BOOTSTRAP_DRAWS, DIRECTIONS

PAPER_METRICS = ("stes", "spa", "slor", "css")
MEASURES = {
    "stes": ("STES", "The harmonic mean of SPA, SLOR and CSS."),
    "behind_leader": ("Behind", "The leader's STES less this one's. An interval that holds 0 shows no difference."),
    "spa": ("SPA", "The share of texts that keep their VADER sentiment class."),
    "slor": ("SLOR", "Fluency under a language model, allowing for rare words, from 0 to 1."),
    "css": ("CSS", "The cosine of the output and the replacement entity."),
    "tone": ("Tone", "The share that keep their class under a sentiment classifier: a second opinion on SPA."),
    "has_entity": ("Has entity", "The share that hold the replacement entity."),
    "garbled": ("Garbled", "The share whose raw SLOR fell by more than 1 nat a word. Lower is better."),
    "repeats": ("Repeats", "The share that repeat more words than the input, as stuffing does. Lower is better."),
    "achieved_rate": ("Achieved rate", "The share of the other words that were rewritten."),
    "kept": ("Kept", "The share of the input's words that are in the output."),
    "length": ("Length", "The output's length in words against the input's."),
}
BREAKDOWN_TITLES = {"pos": "part of speech", "domain": "data set", "mask_rate": "mask rate"}

Colours = Mapping[str, str]
# A heading as HTML, the measure that it shows, and each system's estimate.
Column = tuple[str, str, Mapping[str, Mapping[str, float]]]


def render_report(results: Mapping[str, Any]) -> str:
    colours = colours_for(list(results["statuses"]))
    comparisons = dict(enumerate(results["comparisons"], 1))
    links = [f'<li><a href="#c{n}">{_title(comparison)}</a></li>' for n, comparison in comparisons.items()]
    links += ['<li><a href="#samples">Sample lines</a></li>', '<li><a href="#measures">Measures and judges</a></li>']
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Comparison of text exchange systems</title><style>{style}</style></head>
<body class="smerti"><h1>Comparison of text exchange systems</h1>
<p>Each comparison holds the systems that took all of its cases. The best mean is in bold. Under a mean, and as a line
on its bar, is its 95% interval from {BOOTSTRAP_DRAWS:,} bootstrap draws of the lines.</p>
<div class="pair"><ul>{"".join(links)}</ul>{_statuses(results, colours)}</div>
{"".join(_comparison(number, comparison, colours) for number, comparison in comparisons.items())}
<h2 id="samples">Sample lines</h2>
<p>Drawn at random, and run at each rate. The masked text is above the output, in which
<mark class="entity"><ins>the entity</ins></mark>, <mark class="fill"><ins>fills</ins></mark> and
<mark class="grammar"><ins>repairs</ins></mark> are marked.</p>
{fragment(_sample(sample, colours) for sample in results["samples"])}
<h2 id="measures">Measures and judges</h2>{_glossary(results)}
</body></html>
"""


def _title(comparison: Mapping[str, Any]) -> str:
    overall = comparison["overall"]
    return f"{overall['cases']:,} cases: {safe(', '.join(overall['systems']))}"


def _grid(headings: Iterable[str], rows: Mapping[str, Iterable[str]], colours: Colours, caption: str = "") -> str:
    body = "".join(
        f'<tr><th scope="row"><span class="swatch" style="background:{colours[system]}"></span>{safe(system)}</th>'
        + "".join(f"<td>{cell}</td>" for cell in cells)
        + "</tr>\n"
        for system, cells in rows.items()
    )
    head = "".join(f'<th scope="col">{heading}</th>' for heading in ("System", *headings))
    caption = caption and f"<caption>{caption}</caption>"
    return f'<div class="scrolls"><table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _statuses(results: Mapping[str, Any], colours: Colours) -> str:
    counts = results["statuses"]
    statuses = sorted({status for own in counts.values() for status in own}, key=lambda s: (s != "ok", s))
    rows = {system: [f"{own.get(status, 0):,}" for status in statuses] for system, own in counts.items()}
    note = "<small>Unsupported cases are left out of a system's means. The others are scored as they came back.</small>"
    return _grid(map(safe, statuses), rows, colours, f"The {results['cases']:,} cases by status{note}")


def _column(heading: str, measure: str, table: Mapping[str, Any]) -> Column:
    return heading, measure, {system: own[measure] for system, own in table["systems"].items()}


def _estimates(columns: Sequence[Column], colours: Colours, caption: str = "") -> str:
    rows: dict[str, list[str]] = {system: [] for system in columns[0][2]}
    for _, measure, estimates in columns:
        direction = DIRECTIONS.get(measure, 0)
        best = max(direction * round(estimate["mean"], 3) for estimate in estimates.values())
        for system, estimate in estimates.items():
            mean = f"{estimate['mean']:.3f}"
            mean = f"<b>{mean}</b>" if direction and direction * round(estimate["mean"], 3) == best else mean
            rows[system].append(f"{mean}<small>{estimate['low']:.3f} to {estimate['high']:.3f}</small>")
    return _grid((heading for heading, _, _ in columns), rows, colours, caption)


def _comparison(number: int, comparison: Mapping[str, Any], colours: Colours) -> str:
    overall = comparison["overall"]
    measured = overall["systems"][overall["leader"]]
    columns = [_column(label, measure, overall) for measure, (label, _) in MEASURES.items() if measure in measured]
    main = [column for column in columns if column[1] in (*PAPER_METRICS, "behind_leader")]
    bars = {label: estimates for label, measure, estimates in main if measure in PAPER_METRICS}
    parts = [
        f'<h2 id="c{number}">{_title(comparison)}</h2><h3>Overall</h3>',
        f'<div class="pair">{_estimates(main, colours)}{bar_chart("Overall", bars, colours)}</div>',
        "<h3>Guards, and how much changed</h3>",
        _estimates([column for column in columns if column not in main], colours),
    ]
    for field, tables in comparison["by"].items():
        first, *others = (
            _breakdown(measure, BREAKDOWN_TITLES[field], tables, colours)
            for measure in (*PAPER_METRICS, "garbled", "achieved_rate")
        )
        parts.append(f"<h3>By {BREAKDOWN_TITLES[field]}</h3>{first}")
        parts.append(
            f"<details><summary>SPA, SLOR, CSS, garbled and achieved rate</summary>{''.join(others)}</details>"
        )
    return "\n".join(parts)


def _breakdown(measure: str, by: str, tables: Sequence[Mapping[str, Any]], colours: Colours) -> str:
    title = f"{MEASURES[measure][0]} by {by}"
    columns = [_column(f"{safe(t['value'])}<small>{t['cases']:,} cases</small>", measure, t) for t in tables]
    bars = {str(table["value"]): column[2] for table, column in zip(tables, columns, strict=True)}
    return f'<div class="pair">{_estimates(columns, colours, title)}{bar_chart(title, bars, colours)}</div>'


def _sample(sample: Mapping[str, Any], colours: Colours) -> str:
    rows = {}
    for system, outputs in sample["outputs"].items():
        masks = any(output["masked"].count(MASK) > sample["text"].count(MASK) for output in outputs)
        rows[system] = [
            (f"<small>{safe(output['masked'])}</small>" if masks else "")
            + render_row(sample["text"], [Edit(**edit) for edit in output["edits"]], None, "ok", None)
            if output["status"] == "ok"
            else f"<i>{safe(output['status'])}</i>"
            for output in outputs
        ]
    about = safe(", ".join(filter(None, (sample["pos"], sample["domain"]))))
    heading = f'<h3>{safe(sample["entity"])}<small>{about}</small></h3><p dir="auto">{safe(sample["text"])}</p>'
    grid = _grid((f"Mask rate {rate}" for rate in sample["rates"]), rows, colours)
    return f'<section class="sample">{heading}{grid}</section>'


def _glossary(results: Mapping[str, Any]) -> str:
    scale = results["slor_scale"]
    source = "over the outputs of all these systems" if scale["pooled"] else "fixed"
    terms = [
        *MEASURES.values(),
        *((f"Judge of {role}", name) for role, name in results["judges"].items()),
        ("SLOR's scale", f"Mean {scale['mean']:.3f} and deviation {scale['deviation']:.3f}, {source}."),
    ]
    return "<dl>" + "".join(f"<dt>{safe(term)}</dt><dd>{safe(meaning)}</dd>" for term, meaning in terms) + "</dl>"
