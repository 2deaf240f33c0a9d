"""From bytes to lines of text: gzip, the encoding, line ends and the limit on a line's length.

charset-normalizer won't do. Held to UTF-8 and Windows-1252 at a strict threshold, it still reads Windows-1250's "była"
as "by³a", and already refuses "€5 … nice™". If it may choose UTF-16 too, it reads "café" as Chinese.
"""

import codecs
import gzip
import io
import logging
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from ..core.errors import SmertiError
from .rows import EXCERPT_LENGTH, MAX_ROW_LENGTH, ROW_TOO_LONG, SURROGATE

logger = logging.getLogger(__name__)

# Enough to tell the encoding and the format by; a pipe must deliver this much, or end, before a job starts.
HEAD_BYTES = 16_384
GZIP_MAGIC = b"\x1f\x8b"

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# What other code pages look like when read as Windows-1252, and Western text doesn't.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{4}|[^\x00-\x7f\xa0‘-”…–—•]{5}|[a-zß-öø-ÿ][À-ÖØ-ÞŠŒŽŸ]|[A-Za-z][ƒ†‡ˆ‰˜¤¦¨¬¯¸‚„¹³][a-z]|[ƒ¤¦¨¬¯¸][À-ÿ]|â€"
)
# A character that several bytes decoded to, which shows that the file is UTF-8.
_MULTI_BYTE = re.compile(r"[^\x00-\x7f\ud800-\udfff]")
_KEEP_BYTES = "spacy_smerti.keep_bytes"


def _keep_bytes(error: Any) -> tuple[str, int]:
    # Like "surrogateescape", which gives up on the bytes below 128 that broken UTF-16 has.
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(_KEEP_BYTES, _keep_bytes)


class Line(NamedTuple):
    number: int
    # With its line end.
    text: str
    problem: str | None = None


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read off its start put back, since a pipe can't seek."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)


def unpack(stream: Any) -> tuple[bytes, IO[bytes]]:
    """The first bytes of the content, and the whole of it. Gzip is told by its bytes, not by the file's name."""
    head = stream.read(HEAD_BYTES)
    if head.startswith(GZIP_MAGIC):
        stream = gzip.GzipFile(fileobj=io.BufferedReader(_Rejoined(head, stream)))
        head = stream.read(HEAD_BYTES)
    return head, io.BufferedReader(_Rejoined(head, stream))


class TextSource:
    """Decoded text. Bytes that don't decode cost only the row that they are in."""

    def __init__(self, name: str, head: bytes, stream: IO[bytes], encoding: str | None) -> None:
        self.name = name
        known = _marked_encoding(head) or encoding or _unmarked_utf16(head)
        self.encoding = known or "utf-8"
        self._may_be_windows = known is None
        self._warned = False
        try:
            self.stream = io.TextIOWrapper(stream, self.encoding, errors=_KEEP_BYTES, newline="")
        except LookupError:
            raise SmertiError(f"There is no encoding {encoding!r}. Give one such as utf-8 or cp1252.") from None
        self.head = head.decode(self.encoding, "replace")

    def lines(self) -> Iterator[Line]:
        number = 0
        while text := self.stream.readline(MAX_ROW_LENGTH + 2):
            number += 1
            if len(text) > MAX_ROW_LENGTH and len(text.rstrip("\r\n")) > MAX_ROW_LENGTH:
                excerpt = self.repair(text[:EXCERPT_LENGTH])[0]
                while text and not text.endswith(("\n", "\r")):
                    text = self.stream.readline(MAX_ROW_LENGTH)
                yield Line(number, excerpt + "\n", ROW_TOO_LONG)
            else:
                text, problem = self.repair(text)
                # Files that were joined end to end have a byte-order mark at each seam.
                yield Line(number, text.removeprefix("\ufeff"), problem)

    def repair(self, text: str) -> tuple[str, str | None]:
        """Deal with any bytes that didn't decode: the text, and why it can't be trusted, if it can't."""
        if not SURROGATE.search(text):
            if self._may_be_windows and not self._warned and _MULTI_BYTE.search(text):
                self._may_be_windows = False
            return text, None
        if self._may_be_windows and (western := _as_windows_1252(text)):
            if not self._warned:
                logger.warning("%s is not UTF-8; reading it as Windows-1252. If it isn't, pass --encoding.", self.name)
                self._warned = True
            return western, None
        shown = SURROGATE.sub(lambda match: f"\\x{ord(match[0]) & 0xFF:02x}", text)
        encoding = self.encoding.removesuffix("-sig").upper()
        return shown, f"the row is not valid {encoding}; save the file as UTF-8, or name its encoding with --encoding"


def _marked_encoding(head: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None)


def _unmarked_utf16(head: bytes) -> str | None:
    """In UTF-16, every other byte of mostly English text is zero."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _as_windows_1252(text: str) -> str | None:
    try:
        western = text.encode("utf-8", "surrogateescape").decode("cp1252")
    except UnicodeError:
        return None
    return None if _MULTI_BYTE.search(text) or _NOT_WESTERN.search(western) else western
