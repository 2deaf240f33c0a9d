"""Reading and writing a training set, in any of the formats that hold entities."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..core.errors import SmertiError
from .conll import ConllWriter
from .output_formats import make_writer
from .reader import RowReader
from .rows import Row, blaming, with_text
from .token_tags import TAGS, TOKENS, with_doc
from .writers import Writer


class TrainingReader(RowReader):
    """Rows with a `doc`; or with `is_plain`, texts that have none yet. One bad row of tokens refuses the file."""

    def __init__(self, path: str | Path, *, tag_names: Sequence[str], is_plain: bool, **options: Any) -> None:
        options.update(text_fields=[*options["text_fields"], TOKENS], keep_blank_lines=False)
        super().__init__(path, **options)
        self.tag_names, self._is_plain = tuple(tag_names or self._stored_names()), is_plain

    def __iter__(self) -> Iterator[Row]:
        with self._explaining_errors():
            for row in self._rows:
                with blaming(self.name, row):
                    yield self._labelled(row)

    def _labelled(self, row: Row) -> Row:
        if row.doc is not None or (self._is_plain and TAGS not in row.fields):
            return with_text(row, self.text_fields[:1])
        if TOKENS not in row.fields and not row.problem:
            raise SmertiError(
                f'there are no labels. Give a .spacy file, rows of "{TOKENS}" and "{TAGS}", or CoNLL '
                "(--input-format conll). For plain texts, name the entities to replace, as in --label GPE."
            )
        return with_doc(row, self.tag_names)

    def _stored_names(self) -> Sequence[str]:
        """Where Hugging Face's `to_parquet` keeps them."""
        stored = (self.parquet.schema.metadata or {}) if self.parquet else {}
        try:
            return json.loads(stored[b"huggingface"])["info"]["features"][TAGS]["feature"]["names"]
        except (KeyError, TypeError, ValueError):
            return ()


def make_training_writer(format: str, *others: Any) -> Writer:
    return ConllWriter() if format == "conll" else make_writer(format, *others)
