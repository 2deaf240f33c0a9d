"""From bytes to lines of text: gzip, the encoding, line ends and the limit on a line's length."""

import codecs
import gzip
import io
import logging
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import chardet

from ..core.errors import SmertiError
from .rows import EXCERPT_LENGTH, MAX_ROW_LENGTH, ROW_TOO_LONG, SURROGATE

logger = logging.getLogger(__name__)

# Enough to tell the encoding and the format by; a pipe must deliver this much, or end, before a job starts.
HEAD_BYTES = 65_536
GZIP_MAGIC = b"\x1f\x8b"

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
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
        found = chardet.detect(head, include_encodings=_ENCODINGS, compat_names=False)
        self.media_type = found["mime_type"]
        # A start that is ASCII, or has control characters, says nothing against UTF-8.
        self.encoding = encoding or (found["encoding"] or "ascii").replace("ascii", "utf-8")
        if not encoding and self.encoding == "cp1252":
            logger.warning("%s is not UTF-8; reading it as Windows-1252. If it isn't, pass --encoding.", name)
        try:
            self.stream = io.TextIOWrapper(stream, self.encoding, errors=_KEEP_BYTES, newline="")
        except LookupError:
            raise SmertiError(f"There is no encoding {encoding!r}. Give one such as utf-8 or cp1252.") from None
        self.head = head.decode(self.encoding, "replace").removeprefix("\ufeff")

    def lines(self) -> Iterator[Line]:
        number = 0
        while text := self.stream.readline(MAX_ROW_LENGTH + 2):
            number += 1
            if len(text) > MAX_ROW_LENGTH and len(text.rstrip("\r\n")) > MAX_ROW_LENGTH:
                excerpt = self.checked(text[:EXCERPT_LENGTH])[0]
                while text and not text.endswith(("\n", "\r")):
                    text = self.stream.readline(MAX_ROW_LENGTH)
                yield Line(number, excerpt + "\n", ROW_TOO_LONG)
            else:
                text, problem = self.checked(text)
                # Files that were joined end to end have a byte-order mark at each seam.
                yield Line(number, text.removeprefix("\ufeff"), problem)

    def checked(self, text: str) -> tuple[str, str | None]:
        """The text with any bytes that didn't decode spelt out, and why it can't be trusted, if it can't."""
        shown, count = SURROGATE.subn(lambda match: f"\\x{ord(match[0]) & 0xFF:02x}", text)
        if not count:
            return text, None
        encoding = self.encoding.removesuffix("-sig").upper()
        return shown, f"the row is not valid {encoding}; save the file as UTF-8, or name its encoding with --encoding"
