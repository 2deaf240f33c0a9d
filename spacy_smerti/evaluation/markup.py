"""Pieces of the report. Every string from outside passes through `safe` or `marked_output`."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from ..core.edits import Edit
from ..core.markup import render_row
from ..core.segments import visible

# Okabe and Ito's colours, which stay apart for colour-blind readers, and two more.
COLOURS = ("#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#e0d030", "#888888", "#7a4fb5", "#8a5a2b")


def safe(value: object) -> str:
    return escape(visible(str(value)))


def colours_for(systems: Sequence[str]) -> dict[str, str]:
    return {system: COLOURS[place % len(COLOURS)] for place, system in enumerate(systems)}


def system_table(
    headings: Iterable[str], rows: Mapping[str, Iterable[str]], colours: Mapping[str, str], caption: str = ""
) -> str:
    body = "".join(
        f'<tr><th scope="row"><span class="swatch" style="background:{colours[system]}"></span>'
        f"{safe(system)}</th>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n"
        for system, cells in rows.items()
    )
    head = "".join(f'<th scope="col">{heading}</th>' for heading in ("System", *headings))
    caption = caption and f"<caption>{caption}</caption>"
    return f'<div class="scrolls"><table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def marked_output(text: str, output: Mapping[str, Any]) -> str:
    if output["status"] != "ok":
        return f"<i>{safe(output['status'])}</i>"
    return render_row(text, [Edit(**edit) for edit in output["edits"]], None, "ok", None)
