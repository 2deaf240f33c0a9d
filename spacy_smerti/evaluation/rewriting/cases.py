"""Cases of rewriting: a text and a target, and perhaps the text's own label and rewrites to compare with."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.errors import SmertiError
from ...files import Row
from ...files.rows import find_field, is_missing
from ...jobs.labels import read_label
from ..cases import parse_cases

logger = logging.getLogger("spacy_smerti")


class RewriteCase(NamedTuple):
    text: str
    target: str
    label: str | None = None
    references: tuple[str, ...] = ()


def asks_for_rewrites(rows: Sequence[Row]) -> bool:
    """Cases that name an entity are exchanges, whatever other columns they have."""
    fields = next((row.fields for row in rows if row.fields), {})
    return bool(find_field(fields, ["target"])) and not find_field(fields, ["entity"])


def parse_rewrite_cases(path: Path, rows: Sequence[Row]) -> list[RewriteCase]:
    cases = parse_cases(path, rows, _case)
    for field, figures in (("references", "BLEU against references or G"), ("label", "round-trip BLEU")):
        lacking = [row.line for row, case in zip(rows, cases, strict=True) if not getattr(case, field)]
        if 0 < len(lacking) < len(cases):
            message = '%s: %d cases lack "%s", first on line %d. A table that holds one has no %s.'
            logger.warning(message, path, len(lacking), field, lacking[0], figures)
    return cases


def _case(row: Row) -> RewriteCase:
    target = read_label(row, "target")
    if target is None:
        raise SmertiError('the case has no "target". Give each a text and a target.')
    return RewriteCase(row.text, target, read_label(row, "label"), _references(row))


def _references(row: Row) -> tuple[str, ...]:
    value = row.get("references")
    if isinstance(value, str) and value.lstrip().startswith("["):
        # A table's cell holds a list as JSON.
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise SmertiError('"references" starts like a list, but is not JSON. Write ["One.", "Two."].') from None
    given = [each for each in (value if isinstance(value, list) else [value]) if not is_missing(each)]
    if not all(isinstance(each, str) for each in given):
        raise SmertiError('"references" holds something other than text. Give a text, or a list of texts.')
    return tuple(given)
