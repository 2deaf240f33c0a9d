"""What the reports share: one HTML page, with no script and nothing to fetch, and its tables and graphs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

from ..core.edits import Edit
from ..core.markup import fragment, render_row
from .charts import bar_chart, colours_for, safe
from .summary import BOOTSTRAP_DRAWS

# A heading as HTML, the measure that it shows, and each system's estimate.
Column = tuple[str, str, Mapping[str, Mapping[str, float]]]


class Measure(NamedTuple):
    label: str
    meaning: str
    # 1 if more is better and -1 if less is. The others describe, and have no best.
    direction: int = 0


@dataclass
class Page:
    results: Mapping[str, Any]
    measures: Mapping[str, Measure]
    # Scores run from 0 to 1, or from 0 to 100.
    in_percent: bool = False

    def __post_init__(self) -> None:
        self._colours = colours_for(list(self.results["statuses"]))

    def render(
        self,
        title: str,
        *,
        comparison: Callable[["Page", Mapping[str, Any]], str],
        about_samples: str,
        sample: Callable[["Page", Mapping[str, Any]], str],
        terms: Sequence[tuple[str, str]] = (),
    ) -> str:
        """`comparison` and `sample` each give one as HTML. `terms` end the glossary."""
        comparisons = dict(enumerate(self.results["comparisons"], 1))
        links = [f'<li><a href="#c{n}">{_title(each)}</a></li>' for n, each in comparisons.items()]
        links += [
            '<li><a href="#samples">Sample lines</a></li>',
            '<li><a href="#measures">Measures and judges</a></li>',
        ]
        style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
        return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{style}</style></head>
<body class="smerti"><h1>{title}</h1>
<p>Each comparison holds the systems that took all of its cases. The best mean is in bold. Under a mean, and as a line
on its bar, is its 95% interval from {BOOTSTRAP_DRAWS:,} bootstrap draws of the lines.</p>
<div class="pair"><ul>{"".join(links)}</ul>{self._statuses()}</div>
{"".join(f'<h2 id="c{n}">{_title(each)}</h2>{comparison(self, each)}' for n, each in comparisons.items())}
<h2 id="samples">Sample lines</h2>
<p>{about_samples}</p>
{fragment(sample(self, each) for each in self.results["samples"])}
<h2 id="measures">Measures and judges</h2>{self._glossary(terms)}
</body></html>
"""

    def grid(self, headings: Iterable[str], rows: Mapping[str, Iterable[str]], caption: str = "") -> str:
        body = "".join(
            f'<tr><th scope="row"><span class="swatch" style="background:{self._colours[system]}"></span>'
            f"{safe(system)}</th>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n"
            for system, cells in rows.items()
        )
        head = "".join(f'<th scope="col">{heading}</th>' for heading in ("System", *headings))
        caption = caption and f"<caption>{caption}</caption>"
        return f'<div class="scrolls"><table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'

    def overall(self, table: Mapping[str, Any], main: Sequence[str], charted: Sequence[str], others: str) -> str:
        """The `main` measures beside a graph of the `charted` ones, and then the rest under the heading `others`."""
        columns = [_column(measure.label, name, table) for name, measure in self.measures.items()]
        columns = [column for column in columns if column[2]]
        chart = self._chart("Overall", {label: estimates for label, name, estimates in columns if name in charted})
        first = self._estimates([column for column in columns if column[1] in main])
        rest = self._estimates([column for column in columns if column[1] not in main])
        return f'<h3>Overall</h3>\n<div class="pair">{first}{chart}</div>\n<h3>{others}</h3>\n{rest}'

    def breakdown(self, measure: str, by: str, tables: Sequence[Mapping[str, Any]]) -> str:
        title = f"{self.measures[measure].label} by {by}"
        columns = [_column(f"{safe(t['value'])}<small>{t['cases']:,} cases</small>", measure, t) for t in tables]
        bars = {str(table["value"]): column[2] for table, column in zip(tables, columns, strict=True)}
        return f'<div class="pair">{self._estimates(columns, title)}{self._chart(title, bars)}</div>'

    def _chart(self, title: str, bars: Mapping[str, Any]) -> str:
        return bar_chart(title, bars, self._colours, self.in_percent)

    def _estimates(self, columns: Sequence[Column], caption: str = "") -> str:
        systems = [system for system in self._colours if any(system in column[2] for column in columns)]
        cells = [self._cells(measure, estimates) for _, measure, estimates in columns]
        rows = {system: [column.get(system, "n/a") for column in cells] for system in systems}
        return self.grid((heading for heading, _, _ in columns), rows, caption)

    def _cells(self, measure: str, estimates: Mapping[str, Mapping[str, float]]) -> dict[str, str]:
        direction, digits = self.measures[measure].direction, 1 if self.in_percent else 3
        best = max(direction * round(estimate["mean"], digits) for estimate in estimates.values())
        cells = {}
        for system, estimate in estimates.items():
            mean, low, high = (f"{estimate[part]:.{digits}f}" for part in ("mean", "low", "high"))
            mean = f"<b>{mean}</b>" if direction and direction * round(estimate["mean"], digits) == best else mean
            cells[system] = f"{mean}<small>{low} to {high}</small>"
        return cells

    def _statuses(self) -> str:
        counts = self.results["statuses"]
        statuses = sorted({status for own in counts.values() for status in own}, key=lambda s: (s != "ok", s))
        rows = {system: [f"{own.get(status, 0):,}" for status in statuses] for system, own in counts.items()}
        note = "Unsupported cases are left out of a system's means. The others are scored as they came back."
        return self.grid(
            map(safe, statuses), rows, f"The {self.results['cases']:,} cases by status<small>{note}</small>"
        )

    def _glossary(self, last: Sequence[tuple[str, str]]) -> str:
        terms = [
            *(measure[:2] for measure in self.measures.values()),
            *((f"Judge of {role}", name) for role, name in self.results["judges"].items()),
            *last,
        ]
        return "<dl>" + "".join(f"<dt>{safe(term)}</dt><dd>{safe(meaning)}</dd>" for term, meaning in terms) + "</dl>"


def marked_output(text: str, output: Mapping[str, Any]) -> str:
    if output["status"] != "ok":
        return f"<i>{safe(output['status'])}</i>"
    return render_row(text, [Edit(**edit) for edit in output["edits"]], None, "ok", None)


def sample_section(goal: str, about: str, text: str, grid: str) -> str:
    heading = f'<h3>{safe(goal)}<small>{safe(about)}</small></h3><p dir="auto">{safe(text)}</p>'
    return f'<section class="sample">{heading}{grid}</section>'


def _title(comparison: Mapping[str, Any]) -> str:
    overall = comparison["overall"]
    return f"{overall['cases']:,} cases: {safe(', '.join(overall['systems']))}"


def _column(heading: str, measure: str, table: Mapping[str, Any]) -> Column:
    return heading, measure, {system: own[measure] for system, own in table["systems"].items() if measure in own}
