"""Outside text as HTML."""

from collections.abc import Mapping
from html import escape
from typing import Any

from ..core.edits import Edit
from ..core.markup import render_row
from ..core.segments import visible


def safe(value: object) -> str:
    return escape(visible(str(value)))


def marked_output(text: str, output: Mapping[str, Any]) -> str:
    if output["status"] != "ok":
        return f"<i>{safe(output['status'])}</i>"
    return render_row(text, [Edit(**edit) for edit in output["edits"]], None, "ok", None)
