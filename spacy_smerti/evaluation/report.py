"""The report: one HTML page of tables and graphs, with no script and nothing to fetch."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from ..core.markup import fragment
from .charts import bar_chart, colours_for
from .markup import safe
from .summary import BOOTSTRAP_DRAWS
from .tasks.base import EvaluationTask, Results

_FIELD_TITLES = {"pos": "part of speech", "domain": "data set", "mask_rate": "mask rate", "target": "target"}
# A heading as HTML, the measure that it shows, and each system's estimate.
Column = tuple[str, str, Mapping[str, Mapping[str, float]]]


class Report:
    def __init__(self, task: EvaluationTask, results: Results) -> None:
        self.task, self.results = task, results
        self._colours = colours_for(list(results["statuses"]))

    def render(self) -> str:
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
<title>{self.task.title}</title><style>{style}</style></head>
<body class="smerti"><h1>{self.task.title}</h1>
<p>Each comparison holds the systems that took all of its cases. The best mean is in bold. Under a mean, and as a line
on its bar, is its 95% interval from {BOOTSTRAP_DRAWS:,} bootstrap draws of the lines.</p>
<div class="pair"><ul>{"".join(links)}</ul>{self._statuses()}</div>
{"".join(f'<h2 id="c{n}">{_title(each)}</h2>{self._comparison(each)}' for n, each in comparisons.items())}
<h2 id="samples">Sample lines</h2>
<p>Drawn at random. <mark class="entity"><ins>The entity</ins></mark>, <mark class="fill"><ins>new words</ins></mark>
and <mark class="grammar"><ins>repairs</ins></mark> are marked. A masked text stands above its output.</p>
{fragment(map(self._sample, self.results["samples"]))}
<h2 id="measures">Measures and judges</h2>{self._glossary()}
</body></html>
"""

    def _grid(self, headings: Iterable[str], rows: Mapping[str, Iterable[str]], caption: str = "") -> str:
        body = "".join(
            f'<tr><th scope="row"><span class="swatch" style="background:{self._colours[system]}"></span>'
            f"{safe(system)}</th>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n"
            for system, cells in rows.items()
        )
        head = "".join(f'<th scope="col">{heading}</th>' for heading in ("System", *headings))
        caption = caption and f"<caption>{caption}</caption>"
        return f'<div class="scrolls"><table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'

    def _comparison(self, comparison: Mapping[str, Any]) -> str:
        overall, main = comparison["overall"], self.task.main
        columns = [_column(measure.label, name, overall) for name, measure in self.task.measures.items()]
        columns = [column for column in columns if column[2]]
        chart = self._chart("Overall", {label: estimates for label, name, estimates in columns if name in main})
        first = [column for column in columns if column[1] in (*main, "behind_leader")]
        parts = [f'<h3>Overall</h3><div class="pair">{self._estimates(first)}{chart}</div>']
        parts.append(f"<h3>Other measures</h3>{self._estimates([each for each in columns if each not in first])}")
        measured = [name for name in self.task.broken_down if name in overall["systems"][overall["leader"]]]
        for field, tables in comparison["by"].items():
            shown, *folded = (self._breakdown(name, _FIELD_TITLES[field], tables) for name in measured)
            labels = ", ".join(self.task.measures[name].label for name in measured[1:])
            parts.append(f"<h3>By {_FIELD_TITLES[field]}</h3>{shown}")
            parts.append(f"<details><summary>{labels}</summary>{''.join(folded)}</details>")
        return "\n".join(parts)

    def _sample(self, sample: Mapping[str, Any]) -> str:
        title, note, headings, rows = self.task.show_sample(sample)
        heading = f'<h3>{safe(title)}<small>{safe(note)}</small></h3><p dir="auto">{safe(sample["text"])}</p>'
        return f'<section class="sample">{heading}{self._grid(headings, rows)}</section>'

    def _breakdown(self, measure: str, by: str, tables: Sequence[Mapping[str, Any]]) -> str:
        title = f"{self.task.measures[measure].label} by {by}"
        columns = [_column(f"{safe(t['value'])}<small>{t['cases']:,} cases</small>", measure, t) for t in tables]
        bars = {str(table["value"]): column[2] for table, column in zip(tables, columns, strict=True)}
        return f'<div class="pair">{self._estimates(columns, title)}{self._chart(title, bars)}</div>'

    def _chart(self, title: str, bars: Mapping[str, Any]) -> str:
        return bar_chart(title, bars, self._colours, self.task.in_percent)

    def _estimates(self, columns: Sequence[Column], caption: str = "") -> str:
        systems = [system for system in self._colours if any(system in column[2] for column in columns)]
        cells = [self._cells(measure, estimates) for _, measure, estimates in columns]
        rows = {system: [column.get(system, "n/a") for column in cells] for system in systems}
        return self._grid((heading for heading, _, _ in columns), rows, caption)

    def _cells(self, measure: str, estimates: Mapping[str, Mapping[str, float]]) -> dict[str, str]:
        direction, digits = self.task.measures[measure].direction, 1 if self.task.in_percent else 3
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
        return self._grid(
            map(safe, statuses), rows, f"The {self.results['cases']:,} cases by status<small>{note}</small>"
        )

    def _glossary(self) -> str:
        terms = [
            *(measure[:2] for measure in self.task.measures.values()),
            *((f"Judge of {role}", name) for role, name in self.results["judges"].items()),
            *self.task.terms(self.results),
        ]
        return "<dl>" + "".join(f"<dt>{safe(term)}</dt><dd>{safe(meaning)}</dd>" for term, meaning in terms) + "</dl>"


def _title(comparison: Mapping[str, Any]) -> str:
    overall = comparison["overall"]
    return f"{overall['cases']:,} cases: {safe(', '.join(overall['systems']))}"


def _column(heading: str, measure: str, table: Mapping[str, Any]) -> Column:
    return heading, measure, {system: own[measure] for system, own in table["systems"].items() if measure in own}
