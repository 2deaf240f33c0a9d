"""Edits as HTML. Every string from outside passes through `visible` and `escape` here."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Literal

from ..edits import Edit
from ..errors import SmertiError
from .segments import Segment, segments, visible

Subject = Literal["exchanges", "rewrites"]
# What the page for each says in its own way.
_WORDING = {
    "exchanges": {
        "goal": "Entity",
        "entity_legend": '<mark class="entity"><del>original</del><ins>new entity</ins></mark>\n',
    },
    "rewrites": {"goal": "Target", "entity_legend": ""},
}


def render_row(text: str, edits: Iterable[Edit], entity: str | None, status: str, source: int | None) -> str:
    entity, status = escape(visible(entity or "")), escape(visible(status))
    number = "" if source is None else escape(visible(str(source)))
    marked = "".join(map(_dress, segments(text, edits)))
    return (
        f'<article data-entity="{entity}" data-status="{status}">'
        f'<small>{number}</small><b>{entity}</b><p dir="auto">{marked}</p><i>{status}</i></article>\n'
    )


def _dress(segment: Segment) -> str:
    old, new, kind = segment
    if kind is None:
        return escape(old)
    removed = f"<del>{escape(old)}</del>" if old else ""
    added = f"<ins>{escape(new)}</ins>" if new else ""
    return f'<mark class="{kind}" title="{kind}">{removed}{added}</mark>'


def fragment(rows: Iterable[str]) -> str:
    """Rows to put in another page. The classes stop a notebook from typesetting "$5 or $6" as mathematics."""
    return f'<div class="smerti tex2jax_ignore mathjax_ignore"><style>{_asset("rows.css")}</style>{"".join(rows)}</div>'


def page_frame(subject: Subject) -> tuple[str, str]:
    """What a whole page has before its rows, and after them."""
    if subject not in _WORDING:
        raise SmertiError(f"A review page has no subject {subject!r}. Choose one of: {', '.join(_WORDING)}.")
    script = _asset("page.js")
    page = Template(_asset("page.html")).substitute(
        _WORDING[subject],
        subject=subject,
        style=_asset("rows.css") + _asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    before, after = page.split("<!-- rows -->")
    return before, after


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
