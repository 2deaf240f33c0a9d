"""The one set of file readers, for the command line and for training. Every reader streams.

    for row in read_rows("reviews.csv.gz", text_fields=["text", "reviewText"]):
        if row.problem:
            ...                     # row.line says where, row.problem says why
        else:
            row.text, row.get("stars"), row.fields, row.doc

A file that can't be read at all raises a `SmertiError`. A bad row never does.
"""

from .docbins import read_docs
from .reader import RowReader, read_rows
from .rows import NO_TEXT, Row, parse_number

__all__ = ["NO_TEXT", "Row", "RowReader", "parse_number", "read_docs", "read_rows"]
