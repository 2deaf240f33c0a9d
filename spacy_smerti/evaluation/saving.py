"""Writing the evaluation's files, each whole or not at all."""

import hashlib
import io
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..core.drafts import drafted
from ..core.errors import SmertiError
from ..files import Row
from ..files.formats import format_from_name
from ..files.output_formats import make_writer
from ..files.writers import OutputRow, TableWriter, to_utf8

FORMAT = 1
TABLE_FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl")


def write_whole(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise SmertiError(f"Can't write {path}: {error.strerror}. Check the folder and the disk.") from error


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    write_whole(path, to_utf8(json.dumps({"format": FORMAT, **data}, ensure_ascii=False, indent=1)))


def read_json(path: Path, *keys: str, made_by: str) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
        version, *_ = (data[key] for key in ("format", *keys))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SmertiError(f"{path} is missing or damaged. Give what `{made_by}` wrote.") from error
    if version != FORMAT:
        raise SmertiError(f"{path} is in format {version}, and this version reads {FORMAT}. Upgrade spacy-smerti.")
    return data


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def remembered(path: Path, key: str, compute: Callable[[], Any]) -> Any:
    """What an earlier run saved under this key, or else a new result, saved for the next."""
    try:
        saved = read_json(path, "key", "result", made_by="smerti evaluate")
        if saved["key"] == key:
            return saved["result"]
    except SmertiError:
        pass
    result = compute()
    write_json(path, {"key": key, "result": result})
    return result


def table_format(path: Path) -> str:
    format = format_from_name(path.name)
    if format not in TABLE_FORMATS or path.suffix == ".gz":
        raise SmertiError(f"{path} has to be a table. End its name with one of: .{', .'.join(TABLE_FORMATS)}.")
    return format


def write_table(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    writer = make_writer(table_format(path), "jsonl", [])
    if isinstance(writer, TableWriter):
        writer.columns = {column: column for column in rows[0]}
    lines = [writer.encode(OutputRow(Row(0), dict(row), ""), is_first=not i).data for i, row in enumerate(rows)]
    converted = io.BytesIO()
    writer.convert(io.BytesIO(b"".join([writer.start(), *lines, writer.end()])), converted)
    write_whole(path, converted.getvalue())
