"""Reading Parquet, a few rows at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..core.errors import SmertiError
from .rows import Row, find_field
from .tables import Header, no_header_error

_BATCH_ROWS = 256
# Without a buffer pyarrow reads a row group whole, and one group may be the whole file.
_BUFFER_BYTES = 65_536


class ParquetTable:
    def __init__(self, name: str, file: IO[bytes], text_fields: Sequence[str]) -> None:
        self._name = name
        with self._explaining_damage():
            self._file = pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            self.schema = self._file.schema_arrow
        if find_field(self.schema.names, text_fields) is None:
            raise no_header_error(name, [self.schema.names], text_fields)
        self.header = Header(name, self.schema.names, text_fields)

    def __iter__(self) -> Iterator[Row]:
        rows = (cells for batch in self.batches() for cells in zip(*map(_values, batch.columns), strict=True))
        with self._explaining_damage():
            yield from (Row(line, self.header.name_cells(cells)) for line, cells in enumerate(rows, 1))

    def batches(self) -> Iterator[pa.RecordBatch]:
        return self._file.iter_batches(_BATCH_ROWS, use_threads=False)

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise SmertiError(f"{self._name} is not a readable Parquet file ({error}). Save it again.") from error


def _values(column: pa.Array) -> list[Any]:
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        try:
            column = column.cast(pa.timestamp("us", column.type.tz))
        except pa.ArrowInvalid:
            # Python's datetime holds no nanoseconds.
            column = column.cast(pa.string())
    return column.to_pylist()
