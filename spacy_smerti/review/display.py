"""`render`: the exchanges and rewrites of some `Doc`s, in any of the styles."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from spacy.tokens import Doc

from ..core.errors import SmertiError
from ..core.extensions import get_exchange, get_rewrite
from ..core.markup import fragment, render_row
from ..core.results import Result, Rewrite
from ..core.segments import visible
from .entries import ReviewEntry, plain_table, with_columns
from .markup import PageMarkup
from .terminal import render_terminal

Style = Literal["html", "page", "terminal", "plain"]


class Markup(str):
    """HTML that a notebook shows instead of quoting."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Result | Iterable[Doc | Result], *, style: Style = "html") -> str:
    """Show each rewrite, and each variant of each exchange, against its original text.

    `style` is "html" (for a notebook, or to put in a page of your own), "page" (self-contained, for keeping and
    correcting rows), "terminal" (in colour) or "plain" (the same without).
    """
    if style not in get_args(Style):
        raise SmertiError(f"There is no style {style!r}. Choose one of: {', '.join(get_args(Style))}.")
    variants = list(_numbered_variants(docs))
    if style in ("terminal", "plain"):
        return "\n".join(_line(variant, colour=style == "terminal") for _, _, variant in variants)
    if style == "html":
        rows = (render_row(each.doc.text, each.edits, each.goal, each.status, source) for source, _, each in variants)
        return Markup(fragment(rows))
    only_rewrites = variants and all(isinstance(each, Rewrite) for _, _, each in variants)
    table = plain_table("rewrites" if only_rewrites else "exchanges")
    page = PageMarkup(table)
    parts = [page.start()]
    for source, number, each in variants:
        entry = ReviewEntry(each.doc.text, each.edits, each.goal, each.status, source, number, each.score)
        parts.append(page.row(with_columns(entry, table, each.suggestion)))
    return "".join([*parts, page.end()])


def _numbered_variants(docs: Doc | Result | Iterable[Doc | Result]) -> Iterator[tuple[int | None, int, Result]]:
    alone = isinstance(docs, Doc | str) or not isinstance(docs, Iterable)
    items: Iterable[object] = [docs] if alone else docs  # type: ignore[assignment]
    for number, item in enumerate(items, 1):
        held = [get_exchange(item), get_rewrite(item)] if isinstance(item, Doc) else [item]
        results = [result for result in held if isinstance(result, Result)]
        if not results:
            given = "a Doc with no exchange or rewrite" if isinstance(item, Doc) else f"a {type(item).__name__}"
            raise SmertiError(
                f"render was given {given}. Pass Docs from a pipeline that has smerti or attribute_rewriter."
            )
        for result in results:
            for place, variant in enumerate(result.variants, 1):
                yield None if alone else number, place, variant


def _line(result: Result, colour: bool) -> str:
    line = render_terminal(result.doc.text, result.edits, colour)
    return line if result.status == "ok" else f"{line} ({visible(result.status)})"
