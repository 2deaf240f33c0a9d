"""The report: one HTML page of tables and graphs, with no script and nothing to fetch."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from ..core.markup import fragment
from .charts import bar_chart
from .markup import colours_for, safe, system_table
from .summary import BOOTSTRAP_DRAWS
from .tasks.base import EvaluationTask, Results

_FIELD_TITLES = {"pos": "part of speech", "domain": "data set", "mask_rate": "mask rate", "target": "target"}
_ABOUT_SAMPLES = """<p>Drawn at random. <mark class="entity"><ins>The entity</ins></mark>,
<mark class="fill"><ins>new words</ins></mark> and <mark class="grammar"><ins>repairs</ins></mark> are marked.</p>"""
# A heading as HTML, the measure that it shows, and each system's estimate.
Column = tuple[str, str, Mapping[str, Mapping[str, float]]]


class Report:
    def __init__(self, task: EvaluationTask, results: Results) -> None:
        self.task, self.results = task, results
        self._colours = colours_for(list(results["statuses"]))

    def render(self) -> str:
        sections = {
            **{
                f"c{n}": (_title(each), self._comparison(each)) for n, each in enumerate(self.results["comparisons"], 1)
            },
            **{f"s{n}": section for n, section in enumerate(self.task.sections(self.results).items(), 1)},
            "samples": ("Sample lines", _ABOUT_SAMPLES + fragment(map(self._sample, self.results["samples"]))),
            "measures": ("Measures and judges", self._glossary()),
        }
        links = [f'<li><a href="#{anchor}">{title}</a></li>' for anchor, (title, _) in sections.items()]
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
{"".join(f'<h2 id="{anchor}">{title}</h2>{html}' for anchor, (title, html) in sections.items())}
</body></html>
"""

    def _comparison(self, comparison: Mapping[str, Any]) -> str:
        overall, main = comparison["overall"], self.task.main
        columns = [_column(measure.label, name, overall) for name, measure in self.task.measures.items()]
        columns = [column for column in columns if column[2]]
        chart = self._chart("Overall", {label: estimates for label, name, estimates in columns if name in main})
        first = [column for column in columns if column[1] in (*main, "behind_leader")]
        parts = [f'<h3>Overall</h3><div class="pair">{self._estimates(first)}{chart}</div>']
        if others := [column for column in columns if column not in first]:
            parts.append(f"<h3>Other measures</h3>{self._estimates(others)}")
        overall_measures = [name for name in self.task.broken_down if name in overall["systems"][overall["leader"]]]
        for field, tables in sorted(comparison["by"].items(), key=lambda pair: pair[0] != self.task.tabled_by):
            if field == self.task.tabled_by:
                parts.append(f"<h3>By {_FIELD_TITLES[field]}</h3>{''.join(map(self._whole_table, tables))}")
                continue
            measured = [name for name in overall_measures if any(name in t["systems"][t["leader"]] for t in tables)]
            shown, *folded = (self._breakdown(name, _FIELD_TITLES[field], tables) for name in measured)
            labels = ", ".join(self.task.measures[name].label for name in measured[1:])
            parts.append(f"<h3>By {_FIELD_TITLES[field]}</h3>{shown}")
            if folded:
                parts.append(f"<details><summary>{labels}</summary>{''.join(folded)}</details>")
        return "\n".join(parts)

    def _whole_table(self, table: Mapping[str, Any]) -> str:
        columns = [_column(self.task.measures[name].label, name, table) for name in self.task.printed]
        caption = f"{safe(table['value'])}<small>{table['cases']:,} cases</small>"
        return self._estimates([column for column in columns if column[2]], caption)

    def _sample(self, sample: Mapping[str, Any]) -> str:
        title, note, headings, rows = self.task.show_sample(sample)
        heading = f'<h3>{safe(title)}<small>{safe(note)}</small></h3><p dir="auto">{safe(sample["text"])}</p>'
        return f'<section class="sample">{heading}{system_table(headings, rows, self._colours)}</section>'

    def _breakdown(self, measure: str, by: str, tables: Sequence[Mapping[str, Any]]) -> str:
        tables = [table for table in tables if measure in table["systems"][table["leader"]]]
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
        return system_table((heading for heading, _, _ in columns), rows, self._colours, caption)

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
        return system_table(
            map(safe, statuses),
            rows,
            self._colours,
            f"The {self.results['cases']:,} cases by status<small>{note}</small>",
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
