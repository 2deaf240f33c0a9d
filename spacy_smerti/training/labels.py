"""A corpus as texts with the value of any attribute: a label column, stars, or a `Doc`'s categories."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..core.errors import SmertiError
from ..files import Row
from ..files.rows import is_missing, parse_label, plain_name
from .sources import BAD_STARS, SENTIMENTS, STAR_FIELDS, Record, make_record, read_texts, sentiment_of_stars

ATTRIBUTE_FIELDS = ("label", "sentiment", *STAR_FIELDS, "cats")
# A column with more is likelier to hold names, scores or texts than the values of an attribute.
MAX_LABELS = 50

NO_LABEL = "the row has no label"
BAD_LABEL = "the label is not a string or a number"
SEVERAL_LABELS = "several categories share the highest score"


def read_labelled(
    path: Path, *, text_field: str | None = None, label_field: str | None = None, encoding: str | None = None
) -> Iterator[Record]:
    """Stream the rows of a file. One field labels them all, so that two attributes never mix: `label_field`, or else
    the first of `ATTRIBUTE_FIELDS` that a row fills. A row with no label has that as its problem.
    """
    fields = [label_field] if label_field else ATTRIBUTE_FIELDS
    field, first = None, None
    labels: set[str] = set()
    for row, text in read_texts(path, text_field, encoding):
        label, problem = None, row.problem
        if not problem:
            first = first or row
            field = field or next((name for name in fields if not is_missing(row.get(name))), None)
            label, problem = _label(row, field) if field else (None, NO_LABEL)
        if label is not None:
            labels.add(label)
            if len(labels) > MAX_LABELS:
                examples = ", ".join(repr(label[:30]) for label in sorted(labels)[:3])
                raise SmertiError(
                    f"The field {field!r} of {path} has more than {MAX_LABELS} values, such as {examples}. "
                    "Name the attribute's field with label_field, or group its values into a few."
                )
        yield make_record(row.line, text, label, problem=problem)
    if first and not field:
        raise SmertiError(
            f"No row of {path} has a label in {' or '.join(map(repr, fields))}. Name the attribute's field with "
            f"label_field; the rows have: {', '.join(map(repr, list(first.fields)[:20]))}."
        )


def _label(row: Row, field: str) -> tuple[str | None, str | None]:
    """The row's label, or its problem."""
    value = row.get(field)
    if is_missing(value):
        return None, NO_LABEL
    if isinstance(value, Mapping):
        return _category(value)
    label = parse_label(value)
    if plain_name(field) in STAR_FIELDS and label not in SENTIMENTS:
        label = sentiment_of_stars(value)
        return label, None if label else BAD_STARS
    return label, None if label else BAD_LABEL


def _category(cats: Mapping[str, object]) -> tuple[str | None, str | None]:
    scores = {name: score for name, score in cats.items() if isinstance(score, int | float) and parse_label(name)}
    if len(scores) < len(cats):
        return None, BAD_LABEL
    highest = max(scores.values(), default=0)
    best = [parse_label(name) for name, score in scores.items() if score == highest]
    if highest >= 0.5:
        return (best[0], None) if len(best) == 1 else (None, SEVERAL_LABELS)
    # spaCy writes a yes or no as one category.
    return (f"not {best[0]}", None) if len(scores) == 1 and best else (None, NO_LABEL)
