"""Edits as HTML. Every string from outside passes through `visible` and `escape` here."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from .edits import Edit, EditKind
from .segments import dressed, visible


def render_row(text: str, edits: Iterable[Edit], entity: str | None, status: str, source: int | None) -> str:
    entity, status = escape(visible(entity or "")), escape(visible(status))
    number = "" if source is None else escape(visible(str(source)))
    marked = dressed(text, edits, _dress)
    return (
        f'<article data-entity="{entity}" data-status="{status}">'
        f'<small>{number}</small><b>{entity}</b><p dir="auto">{marked}</p><i>{status}</i></article>\n'
    )


def _dress(old: str, new: str, kind: EditKind | None) -> str:
    if kind is None:
        return escape(old)
    removed = f"<del>{escape(old)}</del>" if old else ""
    added = f"<ins>{escape(new)}</ins>" if new else ""
    return f'<mark class="{kind}" title="{kind}">{removed}{added}</mark>'


def fragment(rows: Iterable[str]) -> str:
    """Rows to put in another page. The classes stop a notebook from typesetting "$5 or $6" as mathematics."""
    return f'<div class="smerti tex2jax_ignore mathjax_ignore"><style>{row_style()}</style>{"".join(rows)}</div>'


def row_style() -> str:
    return files(__package__).joinpath("rows.css").read_text(encoding="utf-8")
