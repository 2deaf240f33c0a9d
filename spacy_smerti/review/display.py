"""`render`: the exchanges of some `Doc`s, in any of the styles."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from spacy.tokens import Doc

from ..errors import SmertiError
from ..extensions import get_exchange
from ..results import Exchange
from .markup import fragment, page_frame, render_row
from .segments import visible
from .terminal import render_terminal

Style = Literal["html", "page", "terminal", "plain"]


class Markup(str):
    """HTML that a notebook shows instead of quoting."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Exchange | Iterable[Doc | Exchange], *, style: Style = "html") -> str:
    """Show each variant of each exchange against its original text.

    `style` is "html" (for a notebook, or to put in a page of your own), "page" (self-contained, with filters),
    "terminal" (in colour) or "plain" (the same without).
    """
    if style not in get_args(Style):
        raise SmertiError(f"There is no style {style!r}. Choose one of: {', '.join(get_args(Style))}.")
    variants = _numbered_variants(docs)
    if style in ("terminal", "plain"):
        return "\n".join(_line(variant, colour=style == "terminal") for _, variant in variants)
    rows = (render_row(each.doc.text, each.edits, each.entity, each.status, number) for number, each in variants)
    if style == "html":
        return Markup(fragment(rows))
    before, after = page_frame()
    return "".join([before, *rows, after])


def _numbered_variants(docs: Doc | Exchange | Iterable[Doc | Exchange]) -> Iterator[tuple[int | None, Exchange]]:
    alone = isinstance(docs, Doc | str) or not isinstance(docs, Iterable)
    items: Iterable[object] = [docs] if alone else docs  # type: ignore[assignment]
    for number, item in enumerate(items, 1):
        exchange = get_exchange(item) if isinstance(item, Doc) else item
        if not isinstance(exchange, Exchange):
            given = "a Doc with no exchange" if isinstance(item, Doc) else f"a {type(item).__name__}"
            raise SmertiError(f"render was given {given}. Pass Docs from a pipeline that has the smerti component.")
        for variant in exchange.variants:
            yield None if alone else number, variant


def _line(exchange: Exchange, colour: bool) -> str:
    line = render_terminal(exchange.doc.text, exchange.edits, colour)
    return line if exchange.status == "ok" else f"{line} ({visible(exchange.status)})"
