"""Reading `.spacy` files, and folders of them, one shard at a time."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import SmertiError
from .decoding import unpack
from .formats import binary_format, format_from_name, refuse_by_name
from .rows import Row

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

# Where a job's output Doc holds its row, in `user_data`.
ROW_KEY = "spacy_smerti.row"
ROW_FORMAT = 1


def find_shards(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    shards = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not file.name.startswith(".") and format_from_name(file.name) == "spacy"
    )
    if not shards:
        raise SmertiError(f"{path} is a folder with no .spacy file in it. Give a file, or a folder of .spacy shards.")
    return shards


def read_docs(path: str | Path, vocab: Vocab | None = None) -> Iterator[Doc]:
    """The `Doc`s of a `.spacy` file, or of a folder's shards in the order of their names."""
    for name, data in _read_shards(path):
        yield from parse_docs(name, data, vocab)


def read_columns(path: str | Path) -> Iterator[dict[str, Any]]:
    """The row of each `Doc` that a job wrote. It reads the DocBin without spaCy, which would import torch."""
    import srsly

    for name, data in _read_shards(path):
        try:
            stored = srsly.msgpack_loads(zlib.decompress(data))
            packed = stored.get("user_data") or [None] * len(stored["cats"])
            rows: list[dict] = [
                srsly.msgpack_loads(each, use_list=False).get(ROW_KEY, {}) if each else {} for each in packed
            ]
        except (zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise SmertiError(f"{name} is damaged, or is not a .spacy file. Copy it again.") from error
        if not all(rows):
            raise SmertiError(f"{name} has a Doc that no job wrote. Give the output of replace, rewrite or augment.")
        if any(row["format"] > ROW_FORMAT for row in rows):
            raise SmertiError(f"A newer version of spacy-smerti wrote {name}. Upgrade to read it.")
        # Through JSON, which turns the tuples back into lists.
        yield from (json.loads(json.dumps(row["columns"])) for row in rows)


def _read_shards(path: str | Path) -> Iterator[tuple[str, bytes]]:
    for shard in find_shards(Path(path)):
        try:
            with shard.open("rb") as file:
                head, stream = unpack(file)
                _refuse_other_format(str(shard), head)
                data = stream.read()
        except (OSError, EOFError) as error:
            raise SmertiError(f"Can't read {shard}: {error}. Check the path and the file.") from error
        yield str(shard), data


def _refuse_other_format(name: str, head: bytes) -> None:
    if (found := binary_format(name, head) or format_from_name(name)) is None:
        refuse_by_name(name)
    elif found != "spacy":
        raise SmertiError(f"{name} is not a .spacy file, but a {found} file. Give a DocBin, as spacy convert writes.")


def parse_docs(name: str, data: bytes, vocab: Vocab | None) -> Iterator[Doc]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        # A vocabulary for each shard, unless one is given, so that its strings go when it does.
        yield from DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab() if vocab is None else vocab)
    except (ValueError, KeyError, TypeError, IndexError, AssertionError) as error:
        raise SmertiError(f"{name} is damaged, or is not a .spacy file. Write it again with DocBin.to_disk.") from error


def rows_from_docs(docs: Iterable[Doc], text_field: str) -> Iterator[Row]:
    from ..core.extensions import EXCHANGE_REQUESTS, REWRITE_REQUESTS, requested_settings

    for number, doc in enumerate(docs, 1):
        fields: dict[str, Any] = {text_field: doc.text, **requested_settings(doc, EXCHANGE_REQUESTS | REWRITE_REQUESTS)}
        if doc.cats:
            fields["cats"] = dict(doc.cats)
        yield Row(number, fields, doc=doc)


def pack_doc(doc: Doc) -> bytes:
    """A `Doc` as bytes that need no vocabulary, to send to another process."""
    from spacy.tokens import DocBin

    return DocBin(store_user_data=True, docs=[doc]).to_bytes()


def unpack_doc(data: bytes, vocab: Vocab) -> Doc:
    [doc] = parse_docs("A stored Doc", data, vocab)
    return doc
