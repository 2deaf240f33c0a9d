"""The writer for each format. Those that need openpyxl, pyarrow or spaCy are imported only when asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core.errors import SmertiError
from .writers import DelimitedWriter, JsonLinesWriter, JsonWriter, TextWriter, Writer

if TYPE_CHECKING:
    from .parquet import ParquetTable


def make_writer(
    format: str,
    input_format: str,
    text_fields: Sequence[str],
    formula_guard: bool = True,
    source: "ParquetTable | None" = None,
) -> Writer:
    if format == "conll":
        raise SmertiError("Only augment writes CoNLL, which can't mark a tag as unknown. Write .spacy to keep labels.")
    if format == "parquet":
        from .parquet_writer import ParquetWriter

        return ParquetWriter(source)
    if format == "xlsx":
        from .workbook_writer import WorkbookWriter

        return WorkbookWriter()
    if format == "spacy":
        from .docbin_writer import DocBinWriter

        return DocBinWriter()
    if format in ("csv", "tsv"):
        delimiter = "," if format == "csv" else "\t"
        from_delimited = input_format in ("csv", "tsv")
        return DelimitedWriter(delimiter, text_fields, guard=formula_guard, from_delimited=from_delimited)
    return {"text": TextWriter, "json": JsonWriter, "jsonl": JsonLinesWriter}[format]()
