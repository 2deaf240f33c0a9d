"""The frame of a review page: all of it but the rows."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Literal

from ..core.errors import SmertiError
from ..core.markup import row_style

Subject = Literal["exchanges", "rewrites"]
# What the page for each says in its own way.
_WORDING = {
    "exchanges": {
        "goal": "Entity",
        "entity_legend": '<mark class="entity"><del>original</del><ins>new entity</ins></mark>\n',
    },
    "rewrites": {"goal": "Target", "entity_legend": ""},
}


def page_frame(subject: Subject) -> tuple[str, str]:
    """What a whole page has before its rows, and after them."""
    if subject not in _WORDING:
        raise SmertiError(f"A review page has no subject {subject!r}. Choose one of: {', '.join(_WORDING)}.")
    script = _asset("page.js")
    page = Template(_asset("page.html")).substitute(
        _WORDING[subject],
        subject=subject,
        style=row_style() + _asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    before, after = page.split("<!-- rows -->")
    return before, after


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
