"""A review page as text: its start, each row in turn, and its end."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from math import isfinite
from string import Template
from typing import Any

from ..core.errors import SmertiError
from ..core.markup import render_row, row_style
from ..files.rows import find_field
from ..files.writers import to_json, to_text
from .entries import LABEL_COLUMN, JobName, ReviewEntry, Subject, Table

# What the page for each says in its own way.
_WORDING = {
    "exchanges": {
        "goal": "Entity",
        "entity_legend": '<mark class="entity"><del>original</del><ins>new entity</ins></mark>\n',
    },
    "rewrites": {"goal": "Target", "entity_legend": ""},
}
# They become one script, in this order.
_SCRIPTS = (
    *("helpers", "corrections", "rows", "storage", "decisions", "ordering", "filters", "columns", "row_view", "list"),
    *("editor", "repairs", "actions", "question", "bulk", "threshold", "downloads", "decision_file", "keys", "start"),
)


class PageMarkup:
    def __init__(self, table: Table) -> None:
        if table.subject not in _WORDING:
            raise SmertiError(f"A review page has no subject {table.subject!r}. Choose one of: {', '.join(_WORDING)}.")
        self._table = table
        self._name = JobName()
        self._places = {key: place for place, key in enumerate(table.labels)}
        self._users_keys: set[str] = set()
        self._label_key: str | None = None

    def start(self) -> str:
        return _frame(self._table.subject)[0]

    def row(self, entry: ReviewEntry) -> str:
        """As data for the script, and as markup that a browser parses only if it runs no scripts."""
        shown = render_row(entry.text, entry.edits, entry.goal, entry.status, entry.source)
        self._name.add(entry)
        self._users_keys.update(entry.fields)
        self._label_key = self._label_key or entry.added_key(LABEL_COLUMN)
        values = {**entry.fields, **entry.added}
        cells = {self._places.setdefault(key, len(self._places)): _cell(value) for key, value in values.items()}
        score = None if entry.score is None or not isfinite(entry.score) else round(entry.score, 3)
        about = [entry.goal or "", entry.status, entry.source, entry.variant, score]
        data = [entry.text, entry.edits, entry.suggestion, *about, cells]
        return f"<noscript>{shown}</noscript>{_data_block(data)}"

    def end(self) -> str:
        job = {
            "name": str(self._name),
            "storageKey": self._name.in_browser,
            "columns": [self._column(key) for key in self._places],
            "resultColumn": self._places.get(self._table.result_column),
            "editsColumn": self._places.get(self._table.edits_column),
            "labelColumn": self._places[self._label_key] if self._label_key else None,
            "isDelimited": self._table.is_delimited,
        }
        return _data_block(job) + _frame(self._table.subject)[1]

    def _column(self, key: str) -> dict[str, Any]:
        is_users = key in self._users_keys and not find_field([key], [self._table.text_column])
        return {"key": key, "label": self._table.labels.get(key, key), "isUsers": is_users}


def _cell(value: Any) -> str | list[str]:
    """Any other value than a string goes as its JSON and its CSV spelling, since JavaScript would round a long id."""
    return value if isinstance(value, str) else list(dict.fromkeys([to_json(value), to_text(value)]))


def _data_block(data: Any) -> str:
    # Only a "<" can end the element early.
    text = json.dumps(data, separators=(",", ":"), default=_plain).replace("<", r"\u003c")
    return f'<script type="application/json">{text}</script>\n'


def _plain(value: Any) -> Any:
    """A program may give NumPy's whole numbers."""
    return value.__index__() if hasattr(value, "__index__") else str(value)


@cache
def _frame(subject: Subject) -> list[str]:
    """What a page has before its rows, and after them."""
    script = "\n".join(['"use strict";', *(_asset(f"scripts/{name}.js") for name in _SCRIPTS)])
    page = Template(_asset("page.html")).substitute(
        _WORDING[subject],
        subject=subject,
        style=row_style() + _asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.split("<!-- rows -->")


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
