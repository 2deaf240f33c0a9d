"""Reading an attribute's value from a row, and finding it among a rewriter's labels."""

from collections.abc import Sequence

from ..core.errors import SmertiError
from ..files.rows import Row, is_missing, parse_label


def read_label(row: Row, name: str) -> str | None:
    value = row.get(name)
    label = parse_label(value)
    if label is None and not is_missing(value):
        raise SmertiError(f"{name!r} holds {type(value).__name__} data. Give a word or a whole number.")
    return label


def match_label(target: str, labels: Sequence[str]) -> str | None:
    """The label that `target` names, however it is spelt."""
    if target in labels:
        return target
    return next((label for label in labels if parse_label(label) == parse_label(target)), None)


def find_label(target: str, labels: Sequence[str]) -> str:
    label = match_label(target, labels)
    if label is None:
        raise SmertiError(
            f"The rewriter knows no target {target[:60]!r}. Choose one of: {', '.join(labels)}. "
            "For another attribute, give --pipeline a rewriter that was trained on it."
        )
    return label
