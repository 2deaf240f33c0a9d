"""Writing `.spacy`. A DocBin is one compressed blob, so `Doc`s are spooled one to a line and merged last."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
from itertools import count, islice
from pathlib import Path
from typing import IO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..core.tokens import blank_english
from .docbins import ROW_FORMAT, ROW_KEY, pack_doc, unpack_doc
from .writers import Encoded, OutputRow, Writer, to_json, to_utf8

# A shard is built, and later read, whole in memory.
SHARD_DOCS = 2_000
# msgpack holds no whole number past 64 bits.
_MAX_DIGITS = 18


class DocBinWriter(Writer):
    is_streamable = False
    holds_docs = True

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        doc = unpack_doc(record.doc, Vocab()) if record.doc else _tokenize(record.text)
        columns = json.loads(
            to_utf8(to_json(record.row.fields | record.added)),
            parse_int=lambda digits: int(digits) if len(digits) <= _MAX_DIGITS else digits,
        )
        doc.user_data[ROW_KEY] = {"format": ROW_FORMAT, "columns": columns}
        return Encoded(b64encode(pack_doc(doc)) + b"\n")

    def convert(self, spool: IO[bytes], target: IO[bytes]) -> None:
        target.write(_merge(spool))

    def convert_to_folder(self, spool: IO[bytes], folder: Path) -> None:
        for number in count():
            lines = list(islice(spool, SHARD_DOCS))
            if number and not lines:
                return
            (folder / f"{number:06}.spacy").write_bytes(_merge(lines))


def _merge(lines: Iterable[bytes]) -> bytes:
    merged = DocBin(store_user_data=True)
    for line in lines:
        merged.merge(DocBin(store_user_data=True).from_bytes(b64decode(line)))
    return merged.to_bytes()


def _tokenize(text: str) -> Doc:
    nlp = blank_english()
    return nlp.make_doc(text) if len(text) <= nlp.max_length else Doc(Vocab(), words=[text], spaces=[False])
