"""A rewrite's target: one value, or one for each of several attributes."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from .errors import SmertiError

Target = str | Sequence[str]
# The labels of each attribute that a rewriter knows.
Attributes = Sequence[Sequence[str]]
JOINER = "+"
# The statuses of a text that has its target.
REACHED = ("ok", "already_target")


def joined(target: Any) -> Any:
    """A list of values as one string, as the command line has it. Anything else as it is."""
    if not isinstance(target, list | tuple):
        return target
    if not all(isinstance(value, str) for value in target):
        raise SmertiError(f'{str(target)[:60]} is no list of words. Give a target such as ["negative", "past"].')
    return JOINER.join(filter(str.strip, target))


def find_values(
    target: str, attributes: Attributes, *, spelling: Callable[[str], Hashable] = str.casefold
) -> dict[int, str]:
    """The labels that `target` names, in its order, by the index of their attribute. A label may itself hold "+"."""
    labels = [(index, label) for index, own in enumerate(attributes) for label in own]

    def match(name: str) -> tuple[int, str] | None:
        alike = [pair for pair in labels if spelling(pair[1]) == spelling(name)]
        return alike[0] if len(alike) == 1 else next((pair for pair in alike if pair[1] == name), None)

    values: dict[int, str] = {}
    parts = target.split(JOINER)
    while parts:
        runs = ((length, match(JOINER.join(parts[:length]).strip())) for length in range(len(parts), 0, -1))
        length, found = next((run for run in runs if run[1]), (0, None))
        if found is None:
            raise SmertiError(
                f"The rewriter knows no target {(parts[0].strip() or target)[:60]!r}. {_choices(attributes)} "
                "For another attribute, train a rewriter on texts with those labels."
            )
        attribute, label = found
        if values.setdefault(attribute, label) != label:
            raise SmertiError(
                f"{values[attribute]!r} and {label!r} are values of one attribute, and a text can have only one. "
                f"{_choices(attributes)} For a rewrite toward each, ask for them separately."
            )
        parts = parts[length:]
    return values


def _choices(attributes: Attributes) -> str:
    lists = "; or one of: ".join(", ".join(labels) for labels in attributes)
    example = JOINER.join(labels[0] for labels in attributes)
    return f"Choose one of: {lists}" + (f"; or one of each, as in {example}." if len(attributes) > 1 else ".")
