"""Writing results to a terminal."""

import io
from typing import Any, TextIO

from ..core.segments import visible


class Terminal(io.RawIOBase):
    """A control character in a text is shown instead of obeyed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def isatty(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.write_styled(visible(bytes(data).decode()))
        return len(data)

    def write_styled(self, text: str) -> None:
        encoding = self._stream.encoding
        self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        self._stream.flush()
