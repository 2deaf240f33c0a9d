"""`render`: the exchanges and rewrites of some `Doc`s, in any of the styles."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from spacy.tokens import Doc

from ..errors import SmertiError
from ..extensions import get_exchange, get_rewrite
from ..results import Exchange
from ..rewrites import Rewrite
from .markup import fragment, page_frame, render_row
from .segments import visible
from .terminal import render_terminal

Style = Literal["html", "page", "terminal", "plain"]
Shown = Exchange | Rewrite


class Markup(str):
    """HTML that a notebook shows instead of quoting."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Shown | Iterable[Doc | Shown], *, style: Style = "html") -> str:
    """Show each rewrite, and each variant of each exchange, against its original text.

    `style` is "html" (for a notebook, or to put in a page of your own), "page" (self-contained, with filters),
    "terminal" (in colour) or "plain" (the same without).
    """
    if style not in get_args(Style):
        raise SmertiError(f"There is no style {style!r}. Choose one of: {', '.join(get_args(Style))}.")
    variants = list(_numbered_variants(docs))
    if style in ("terminal", "plain"):
        return "\n".join(_line(variant, colour=style == "terminal") for _, variant in variants)
    rows = (render_row(each.doc.text, each.edits, _goal(each), each.status, number) for number, each in variants)
    if style == "html":
        return Markup(fragment(rows))
    only_rewrites = variants and all(isinstance(each, Rewrite) for _, each in variants)
    before, after = page_frame("rewrites" if only_rewrites else "exchanges")
    return "".join([before, *rows, after])


def _numbered_variants(docs: Doc | Shown | Iterable[Doc | Shown]) -> Iterator[tuple[int | None, Shown]]:
    alone = isinstance(docs, Doc | str) or not isinstance(docs, Iterable)
    items: Iterable[object] = [docs] if alone else docs  # type: ignore[assignment]
    for number, item in enumerate(items, 1):
        held = [get_exchange(item), get_rewrite(item)] if isinstance(item, Doc) else [item]
        results = [result for result in held if isinstance(result, Shown)]
        if not results:
            given = "a Doc with no exchange or rewrite" if isinstance(item, Doc) else f"a {type(item).__name__}"
            raise SmertiError(
                f"render was given {given}. Pass Docs from a pipeline that has smerti or attribute_rewriter."
            )
        for result in results:
            for variant in result.variants if isinstance(result, Exchange) else [result]:
                yield None if alone else number, variant


def _goal(result: Shown) -> str | None:
    return result.entity if isinstance(result, Exchange) else result.target


def _line(result: Shown, colour: bool) -> str:
    line = render_terminal(result.doc.text, result.edits, colour)
    return line if result.status == "ok" else f"{line} ({visible(result.status)})"
