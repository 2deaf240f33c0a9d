"""Opening a file of any format as a stream of rows."""

from __future__ import annotations

import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..core.errors import SmertiError
from .conll import read_conll
from .decoding import GZIP_MAGIC, TextSource, unpack
from .delimited import DelimitedTable
from .docbins import parse_docs, read_docs, rows_from_docs
from .formats import binary_format, format_from_name, refuse_binary, refuse_by_name, refuse_other_zip, text_format
from .json_rows import read_json
from .json_shapes import refuse_other_shapes
from .rows import Row, with_text
from .tables import Header
from .token_tags import with_doc

if TYPE_CHECKING:
    from spacy.vocab import Vocab

    from .parquet import ParquetTable

STANDARD_STREAM = "-"


class RowReader:
    """A context manager that yields the rows of a file, a folder of `.spacy` shards or standard input (`-`) once.

    The text is in the first of `text_fields` that a row has. Empty rows are left out, and so are the blank lines
    of plain text, but for `keep_blank_lines`.
    """

    format: str

    def __init__(
        self,
        path: str | Path,
        *,
        text_fields: Sequence[str] = ("text",),
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        vocab: Vocab | None = None,
        keep_blank_lines: bool = False,
    ) -> None:
        self.name = "standard input" if path == STANDARD_STREAM else str(path)
        self.text_fields = text_fields
        self._keep_blank_lines = keep_blank_lines
        # Only tables have one.
        self.header: Header | None = None
        self.parquet: ParquetTable | None = None
        with ExitStack() as self._resources, self._explaining_errors():
            self._rows = self._open(path, format, encoding, sheet, vocab)
            self._resources = self._resources.pop_all()

    def __enter__(self) -> RowReader:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[Row]:
        with self._explaining_errors():
            for row in self._rows:
                yield with_text(row, self.text_fields)

    def _open(
        self, path: str | Path, format: str | None, encoding: str | None, sheet: str | None, vocab: Vocab | None
    ) -> Iterable[Row]:
        text_field = self.text_fields[0]
        if path != STANDARD_STREAM and Path(path).is_dir():
            self.format = "spacy"
            return rows_from_docs(read_docs(path, vocab), text_field)
        is_standard = path == STANDARD_STREAM
        file: Any = sys.stdin.buffer if is_standard else self._resources.enter_context(Path(path).open("rb"))  # noqa: SIM115
        is_seekable = not is_standard and file.seekable() and not file.peek().startswith(GZIP_MAGIC)
        head, stream = unpack(file)
        named = format or format_from_name(str(path))
        self.format = binary_format(self.name, head) or named or "text"
        if self.format == "spacy":
            return rows_from_docs(parse_docs(self.name, stream.read(), vocab), text_field)
        if self.format in ("xlsx", "parquet"):
            # Both are read from their end, which a pipe and gzip don't allow.
            return self._open_table(file if is_seekable else self._copied(stream), sheet)
        if not format:
            refuse_by_name(self.name)
        source = TextSource(self.name, head, stream, encoding)
        refuse_binary(source)
        self.format = format or text_format(source, named, self.text_fields)
        if self.format == "conll":
            return map(with_doc, read_conll(source))
        if self.format in ("json", "jsonl"):
            return refuse_other_shapes(self.name, read_json(source, text_field), self.text_fields)
        if self.format == "text" or not source.head.strip():
            keep_blank = self._keep_blank_lines and self.format == "text"
            lines = (line for line in source.lines() if keep_blank or line.text.strip())
            return (Row(number, {text_field: text.rstrip("\r\n")}, problem=problem) for number, text, problem in lines)
        table = DelimitedTable(source, self.text_fields, "\t" if self.format == "tsv" else ",")
        self.header = table.header
        return table

    def _copied(self, stream: IO[bytes]) -> IO[bytes]:
        copy = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        return copy

    def _open_table(self, file: IO[bytes], sheet: str | None) -> Iterable[Row]:
        if self.format == "parquet":
            from .parquet import ParquetTable

            self.parquet = ParquetTable(self.name, file, self.text_fields)
            self.header = self.parquet.header
            return self.parquet
        from .workbook import WorkbookTable

        refuse_other_zip(self.name, file)
        table = WorkbookTable(self.name, file, self.text_fields, sheet, self._resources)
        self.header = table.header
        return table

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error) as error:
            raise SmertiError(f"{self.name} is a damaged or incomplete gzip file. Copy or fetch it again.") from error
        except UnicodeError as error:
            raise SmertiError(f"Can't decode {self.name}: {error}. Check --encoding.") from error
        except OSError as error:
            raise SmertiError(f"Can't read {self.name}: {error.strerror or error}. Check the path and file.") from error


def read_rows(path: str | Path, **options: Any) -> Iterator[Row]:
    """The rows of a file, with the options of `RowReader`."""
    with RowReader(path, **options) as reader:
        yield from reader
