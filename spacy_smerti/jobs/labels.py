"""An attribute's values: reading one from a row, and finding it among a rewriter's labels and a `Doc`'s categories."""

import re
from collections.abc import Mapping

from ..core.categories import SENTIMENTS, NamedCategories, turned_cats, untold, untold_error
from ..core.errors import SmertiError
from ..core.targets import Attributes, find_values, joined
from ..files.rows import Row, is_missing, parse_label
from ..tasks.gender import GENDER_TARGETS
from ..tasks.tense import TENSES

# Those of the default rewriter, so that a wrong target is refused before anything loads.
DEFAULT_ATTRIBUTES = (SENTIMENTS, TENSES, GENDER_TARGETS)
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


def cats_toward(
    cats: Mapping[str, float], target: str, attributes: Attributes, named: NamedCategories, aspect: str | None = None
) -> dict[str, float]:
    """A `Doc`'s categories once its text has the target. Any that might be left wrong refuses the job."""
    turned = dict(cats)
    for index, value in find_values(target, attributes).items():
        if unclear := untold(cats, attributes[index], attributes, named):
            fix = f"Name the category of each value, as in --cat {value}=NAME. If none is one, give --cat {value}="
            raise untold_error(unclear, attributes[index], fix)
        turned = turned_cats(turned, None if aspect and not index else value, attributes[index], named)
    return turned


def _spelling(label: str) -> str:
    return parse_label(label) or label
