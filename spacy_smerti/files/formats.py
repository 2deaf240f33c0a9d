"""Telling a file's format, by its name or else by its first bytes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import IO
from zipfile import BadZipFile, ZipFile

from ..core.errors import SmertiError
from .decoding import Line, TextSource
from .delimited import find_delimiter
from .tables import HEADER_SEARCH_ROWS

FORMATS = ("text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "spacy", "conll")
_SUFFIXES = {**{f".{name}": name for name in FORMATS}, ".txt": "text", ".tab": "tsv", ".ndjson": "jsonl"}
_SUFFIXES |= dict.fromkeys((".iob", ".iob2", ".bio"), "conll")
_READABLE_MAGIC = {b"PK\x03\x04": "xlsx", b"\x78\x9c": "spacy", b"PAR1\x15": "parquet"}
_UNREADABLE_MAGIC = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"{\\rtf": "rich text",
    b"ARROW1": "an Arrow or Feather file",
    b"\xff\xff\xff\xff": "an Arrow stream",
    b"SQLite format 3\x00": "an SQLite database",
    b"\x80\x04\x95": "a Python pickle",
    b"\x80\x05\x95": "a Python pickle",
}
# These would pass for plain text, with a row for each line.
_UNREADABLE_SUFFIXES = {
    ".conllu": "a CoNLL-U treebank",
    **dict.fromkeys((".html", ".htm"), "a web page"),
    ".xml": "an XML file",
}
# By a part that only that kind of zip file has.
_UNREADABLE_ZIPS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary Excel workbook",
    "META-INF/manifest.xml": "an OpenDocument file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Text has a stray control character at most; about a tenth of random bytes are one.
_BINARY_SHARE = 0.05
_COLUMN_NAMES = re.compile(r'"?\w*"?([,;\t|]"?\w+"?)+\s*')
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[{"\]])')


def format_from_name(name: str) -> str | None:
    return _SUFFIXES.get(_suffix(name))


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _unreadable(name: str, description: str) -> SmertiError:
    return SmertiError(f"{name} is {description}, which can't be read. Save it as CSV, xlsx, Parquet or JSON Lines.")


def binary_format(name: str, head: bytes) -> str | None:
    for magic, description in _UNREADABLE_MAGIC.items():
        if head.startswith(magic):
            raise _unreadable(name, description)
    return next((found for magic, found in _READABLE_MAGIC.items() if head.startswith(magic)), None)


def refuse_by_name(name: str) -> None:
    if description := _UNREADABLE_SUFFIXES.get(_suffix(name)):
        raise _unreadable(name, description)


def refuse_other_zip(name: str, file: IO[bytes]) -> None:
    """An xlsx workbook is one kind of zip file. A damaged one is left for the workbook's reader to explain."""
    with suppress(BadZipFile), ZipFile(file) as archive:
        parts = archive.namelist()
        for part in _UNREADABLE_ZIPS.keys() & parts:
            raise _unreadable(name, _UNREADABLE_ZIPS[part])
        if "[Content_Types].xml" not in parts:
            raise SmertiError(f"{name} is a zip archive. Unzip it, and give the file inside: {', '.join(parts[:3])}.")


def refuse_binary(source: TextSource) -> None:
    if len(_CONTROL.findall(source.head)) > max(8, _BINARY_SHARE * len(source.head)):
        raise SmertiError(
            f"{source.name} is not text, but of the type {source.media_type}. "
            f"Give one of: {', '.join(FORMATS)}; or pass --encoding."
        )


def text_format(source: TextSource, named: str | None, text_fields: Sequence[str]) -> str:
    """The format of a text file, given the one that its name suggests, if any."""
    if named not in (None, "text"):
        return named
    filled = [line for line in source.head.splitlines(keepends=True) if line.strip()]
    lines = [Line(*line) for line in enumerate(filled[:HEADER_SEARCH_ROWS], 1)]
    is_plain = named is not None
    if _JSON_START.match(source.head):
        seen, is_clear = "json" if source.head.lstrip().startswith("[") else "jsonl", not is_plain
    elif delimiter := find_delimiter(lines[:1], text_fields):
        seen, is_clear = "tsv" if delimiter == "\t" else "csv", not is_plain
    elif not is_plain and lines and (_COLUMN_NAMES.fullmatch(lines[0].text) or find_delimiter(lines, text_fields)):
        seen, is_clear = "csv", False
    else:
        return "text"
    if not is_clear:
        raise SmertiError(
            f"{source.name} could be plain text, but starts like {seen.upper()}. "
            f"Pass --input-format {seen} or --input-format text."
        )
    return seen
