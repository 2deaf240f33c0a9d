"""A corpus as texts with their sentiment: a user's own file, or an Amazon, Yelp or News Category dump."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.errors import SmertiError
from ..files import NO_TEXT, Row, parse_number, read_rows

SENTIMENTS = ("positive", "negative", "neutral")
TEXT_FIELDS = ("text", "reviewText", "headline")
STAR_FIELDS = ("stars", "overall", "rating")
LABEL_FIELDS = (*STAR_FIELDS, "label", "sentiment")
BAD_STARS = "the stars are not a number from 1 to 5"

_AMAZON_MARKUP = re.compile(r"<br\s*/?>|\[\[VIDEOID:\w{1,64}\]\]", re.IGNORECASE)


class Record(NamedTuple):
    line: int
    text: str
    label: str | None = None
    # Texts of one group are near copies, which must share a split.
    group: str | None = None
    # Why the row can't be used, if it can't.
    problem: str | None = None


def read_records(
    path: Path, *, text_field: str | None = None, label_field: str | None = None, encoding: str | None = None
) -> Iterator[Record]:
    """Stream the rows of a file, or of a folder of `.spacy` shards, labelled with their sentiment if they have one."""
    lacks_label_field = bool(label_field)
    for row, text in read_texts(path, text_field, encoding):
        sentiment, problem = (None, row.problem) if row.problem else _sentiment(row, label_field)
        lacks_label_field = lacks_label_field and not sentiment and problem != BAD_STARS
        yield make_record(row.line, text, sentiment, problem=problem)
    if lacks_label_field:
        raise SmertiError(f"No row has the field {label_field!r} in {path}. Correct label_field, or leave it out.")


def read_texts(path: Path, text_field: str | None, encoding: str | None) -> Iterator[tuple[Row, str]]:
    for row in read_rows(path, text_fields=[text_field] if text_field else TEXT_FIELDS, encoding=encoding):
        yield row, html.unescape(_AMAZON_MARKUP.sub(" ", row.text)) if "asin" in row.fields else row.text


def make_record(
    line: int, text: str, label: str | None = None, group: str | None = None, problem: str | None = None
) -> Record:
    # The dumps mark a missing text by leaving out its key, or with null or an empty string.
    text = " ".join(text.split())
    return Record(line, text, label, group, problem or (None if text else NO_TEXT))


def sentiment_of_stars(value: object) -> str | None:
    stars = parse_number(value)
    if stars is None or not 1 <= stars <= 5:
        return None
    return "neutral" if stars == 3 else "positive" if stars > 3 else "negative"


def _sentiment(row: Row, label_field: str | None) -> tuple[str | None, str | None]:
    """The row's sentiment if it has one, and its problem if its stars make no sense."""
    for name in [label_field] if label_field else LABEL_FIELDS:
        value = row.given(name)
        if isinstance(value, str) and value.strip().lower() in SENTIMENTS:
            return value.strip().lower(), None
        # A number under "label" is as likely to be a class of 0 and 1 as to be stars.
        if value is not None and (label_field or name in STAR_FIELDS):
            sentiment = sentiment_of_stars(value)
            return sentiment, None if sentiment else BAD_STARS
    cats = row.doc.cats if row.doc is not None else {}
    best = max(cats, key=cats.__getitem__, default="")
    return (best.lower() if best.lower() in SENTIMENTS and cats[best] >= 0.5 else None), None
