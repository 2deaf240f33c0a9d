"""Reading an attribute's value from a row, and finding it among a rewriter's labels."""

import re

from ..core.errors import SmertiError
from ..core.targets import Attributes, find_values, joined
from ..files.rows import Row, is_missing, parse_label

# As JSON or Python writes one.
_QUOTED = r"""(["'])([^"']*)\1"""
_LIST_IN_CELL = re.compile(r"""\[\s*(?:(?:"[^"']*"|'[^"']*')\s*(?:,\s*)?)*\]""")


def read_label(row: Row, name: str) -> str | None:
    return _label(row.get(name), name)


def _label(value: object, name: str) -> str | None:
    label = parse_label(value)
    if label is None and not is_missing(value):
        raise SmertiError(f"{name!r} holds {type(value).__name__} data. Give a word or a whole number.")
    return label


def read_target(row: Row) -> str | None:
    """One value, or several: joined by "+", in a list, or in a list as a table's cell shows one."""
    value = row.get("target")
    if isinstance(value, str) and _LIST_IN_CELL.fullmatch(value.strip()):
        value = [item[2] for item in re.finditer(_QUOTED, value)]
    if not isinstance(value, list):
        return read_label(row, "target")
    return joined([_label(item, "target") or "" for item in value]) or None


def find_target(target: str, attributes: Attributes) -> str:
    """The same target in the rewriter's own labels, however it is spelt."""
    return joined(list(find_values(target, attributes, spelling=_spelling).values()))


def is_known(target: str, attributes: Attributes) -> bool:
    try:
        return bool(find_target(target, attributes))
    except SmertiError:
        return False


def _spelling(label: str) -> str:
    return parse_label(label) or label
