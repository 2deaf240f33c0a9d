"""Writing Parquet. It can't be appended to, so rows are spooled as JSON and become a table last."""

import json
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from .parquet import ParquetTable
from .writers import Encoded, OutputRow, TableWriter, to_text, to_utf8

# A row group is built whole in memory, from this much of the spool.
GROUP_BYTES = 2_000_000
_TIMES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}
_MISFITS = (pa.ArrowException, ValueError, TypeError, OverflowError)

# A row's place in the input, and its values.
_Spooled = tuple[int, dict[str, Any]]


class ParquetWriter(TableWriter):
    """The columns of a Parquet `source` are copied from it, since Python's values would lose their types."""

    is_streamable = False

    def __init__(self, source: ParquetTable | None) -> None:
        self._source = source
        self._is_copying = source is not None

    def __getstate__(self) -> dict[str, Any]:
        # A worker only encodes, and an open file can't be sent to it.
        return vars(self) | {"_source": None}

    def start(self) -> bytes:
        return json.dumps(list(self.columns)).encode() + b"\n"

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        # As in any table, the edits are JSON.
        added = {key: to_text(value) if isinstance(value, list) else value for key, value in record.added.items()}
        values = (record.changed if self._is_copying else record.row.fields) | added
        times = {key: type(value).__name__ for key, value in values.items() if type(value) in _TIMES.values()}
        return Encoded(json.dumps([record.row.line, values, times], default=to_text).encode() + b"\n")

    def convert(self, spool: IO[bytes], target: IO[bytes]) -> None:
        schema = self._source.schema if self._source else pa.schema([])
        copied = list(self._source.header.labels) if self._source else []
        for key, type_ in _find_types(spool, [key for key in self.columns if key not in copied]).items():
            schema = schema.append(pa.field(key, type_))
        keys = [*copied, *schema.names[len(copied) :]]
        take = _RowTaker(self._source.batches()) if self._source else None
        with pq.ParquetWriter(target, schema) as writer:
            for rows in _groups(spool):
                originals = dict(zip(copied, take(rows).columns, strict=True)) if take else {}
                # `keep` writes the job's own columns anew, with any corrections.
                written = {key for _, values in rows for key in values}
                columns = [
                    originals[key] if key in originals.keys() - written else _column(rows, key, type_)
                    for key, type_ in zip(keys, schema.types, strict=True)
                ]
                writer.write_table(pa.Table.from_arrays(columns, schema=schema))


class _RowTaker:
    """Gives the input's row for each result. Results are in the input's order, so one pass over it serves."""

    def __init__(self, batches: Iterator[pa.RecordBatch]) -> None:
        self._batches = batches
        self._batch: Any = ()
        self._passed = 0

    def __call__(self, rows: list[_Spooled]) -> pa.Table:
        return pa.Table.from_batches([self._row(line) for line, _ in rows]).combine_chunks()

    def _row(self, line: int) -> pa.RecordBatch:
        while line > self._passed + len(self._batch):
            self._passed += len(self._batch)
            self._batch = next(self._batches)
        return self._batch.slice(line - self._passed - 1, 1)


def _groups(spool: IO[bytes]) -> Iterator[list[_Spooled]]:
    spool.seek(0)
    spool.readline()
    while lines := [json.loads(line) for line in spool.readlines(GROUP_BYTES)]:
        yield [
            (line, values | {key: _TIMES[kind].fromisoformat(values[key]) for key, kind in times.items()})
            for line, values, times in lines
        ]


def _find_types(spool: IO[bytes], keys: list[str]) -> dict[str, pa.DataType]:
    """The type that holds all of a column's values unchanged. A column that has none becomes text."""
    types = dict.fromkeys(keys, pa.null())
    # The second pass checks a type that grew against the rows that came before.
    for step in (_widened, _confirmed):
        for rows in _groups(spool):
            for key, type_ in types.items():
                try:
                    types[key] = type_ if type_ == pa.string() else step(type_, [row.get(key) for _, row in rows])
                except _MISFITS:
                    types[key] = pa.string()
    return types


def _widened(type_: pa.DataType, values: list[Any]) -> pa.DataType:
    schemas = [pa.schema([("column", each)]) for each in (type_, pa.infer_type(values))]
    return pa.unify_schemas(schemas, promote_options="permissive").types[0]


def _confirmed(type_: pa.DataType, values: list[Any]) -> pa.DataType:
    stored = pa.array(values, type_).to_pylist()
    # NaN isn't equal to itself, and Parquet can't hold an object that has no keys.
    is_same = all(new == old or (new != new and old != old) for new, old in zip(stored, values, strict=True))
    return type_ if is_same and "struct<>" not in str(type_) else pa.string()


def _column(rows: list[_Spooled], key: str, type_: pa.DataType) -> pa.Array:
    values = [row.get(key) for _, row in rows]
    if type_ == pa.string():
        values = [None if value is None else to_utf8(to_text(value)) for value in values]
    return pa.array(values, type_)
