"""Which of a `Doc`'s categories stand for an attribute's values, so that they can follow a rewrite."""

import re
from collections.abc import Collection, Mapping, Sequence

from .errors import SmertiError
from .targets import Attributes

# Pairs of a value and a category that stands for it. An empty name says that none does.
NamedCategories = Sequence[tuple[str, str]]

SENTIMENTS = ("negative", "positive")
# No rewrite aims at these, but a text that has turned is no longer either.
_MIDDLE_SENTIMENTS = ("neutral", "mixed")
_FILLERS = frozenset({"label", "class", "is", "sentiment", "polarity", "tense"})


def values_of(labels: Sequence[str]) -> list[str]:
    """The values that an attribute's categories may stand for, in lower case."""
    values = [label.casefold() for label in labels]
    return list(dict.fromkeys([*values, *(_MIDDLE_SENTIMENTS if set(SENTIMENTS) <= set(values) else ())]))


def turned_cats(
    cats: Mapping[str, float], target: str | None, labels: Sequence[str], named: NamedCategories = ()
) -> dict[str, float]:
    """`cats` for a text whose attribute with these `labels` now has the value `target`, or one that isn't known."""
    found = _find(cats, labels, named)
    if target is None:
        return {name: share for name, share in cats.items() if name not in found}
    chosen = next((name for name, value in found.items() if value == target.casefold()), None)
    turned = {**cats, **{name: float(name == chosen) for name in found}}
    if chosen is None and len(found) > 1:
        turned[next((name for value, name in named if name and value.casefold() == target.casefold()), target)] = 1.0
    return turned


def untold(
    cats: Collection[str], labels: Sequence[str], attributes: Attributes, named: NamedCategories = ()
) -> list[str]:
    """The categories that may stand for one of `labels`, though their names don't say so."""
    is_settled = any(not name and value.casefold() in values_of(labels) for value, name in named)
    if is_settled or len(set(_find(cats, labels, named).values())) > 1:
        return []
    told = {name for own in attributes for name in _find(cats, own, named)}
    return [name for name in cats if name not in told]


def untold_error(names: Sequence[str], labels: Sequence[str], fix: str) -> SmertiError:
    return SmertiError(
        f"A Doc's categories must follow its rewrite, and it isn't plain whether any of "
        f"{', '.join(map(repr, names[:10]))} stands for {' or '.join(labels)}. {fix}"
    )


def _find(cats: Collection[str], labels: Sequence[str], named: NamedCategories) -> dict[str, str]:
    """From a category to its value. Those that the user named come first."""
    values = values_of(labels)
    found = {name: value.casefold() for value, name in named if name in cats and value.casefold() in values}
    others = [name for name in cats if name not in {name for _, name in named}]
    if len(found) == 1 and len(labels) == 2:
        # To name one of LABEL_0 and LABEL_1 is to name both.
        [(first, value)] = found.items()
        twins = [name for name in others if re.sub(r"\d", "0", name) == re.sub(r"\d", "0", first)]
        if len(twins) == 1 and value in values[:2]:
            found[twins[0]] = values[1 - values.index(value)]
    for name in others:
        if told := _told_value(name, values):
            found.setdefault(name, told)
    return found


def _told_value(name: str, values: Sequence[str]) -> str | None:
    """As "POSITIVE", "pos" and "__label__positive" all tell "positive"."""
    if name.casefold() in values:
        return name.casefold()
    words = _words(name)
    fitting = [value for value in values if words and words in (_words(value), value[:3])]
    return fitting[0] if len(fitting) == 1 else None


def _words(name: str) -> str:
    return " ".join(word for word in re.findall(r"-?\d+|[^\W\d_]+", name.casefold()) if word not in _FILLERS)
