"""Reading JSON Lines, and JSON one item at a time. The content says which it is: many a `.json` holds lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..core.errors import SmertiError
from .decoding import TextSource
from .rows import LONE_SURROGATE, MAX_ROW_LENGTH, SURROGATE, Row

_CHUNK_LENGTH = 65_536
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_ESCAPED_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_INDENTED_OBJECT = re.compile(r'\{[ \t]*[\r\n]\s*"')
_LIST_AFTER_COMMENT = re.compile(r"(```|//|/\*|#)[^\r\n]*[\r\n]\s*\[")
_LINE_AFTER_LIST = re.compile(r"\[[^\r\n]*\][ \t]*[\r\n]+[\[{]")


def read_json(source: TextSource, text_field: str) -> Iterator[Row]:
    head = source.head.lstrip()
    if _LIST_AFTER_COMMENT.match(head):
        raise SmertiError(f"{source.name} starts with a comment or a code fence, which JSON doesn't have. Remove it.")
    if head.startswith("[") and not _LINE_AFTER_LIST.match(head):
        return _Document(source).read_list(text_field)
    if _INDENTED_OBJECT.match(head):
        return _Document(source).read_objects()
    return (_parse(line.number, line.text.strip(), line.problem) for line in source.lines() if line.text.strip())


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key appears twice in one object")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys)


def _parse(line: int, raw: str, problem: str | None, string_field: str | None = None) -> Row:
    if problem:
        return Row(line, problem=problem, raw=raw)
    try:
        value = _DECODER.decode(raw)
        if _ESCAPED_SURROGATE.search(raw) and SURROGATE.search(json.dumps(value, ensure_ascii=False)):
            return Row(line, problem=LONE_SURROGATE, raw=raw)
    except (ValueError, RecursionError) as error:
        return Row(line, problem=f"the row is not valid JSON ({_explain(error)})", raw=raw)
    if string_field and isinstance(value, str):
        return Row(line, {string_field: value})
    if not isinstance(value, dict):
        return Row(line, problem='the row is not a JSON object such as {"text": "..."}', raw=raw)
    return Row(line, value, raw=raw)


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


class _Document:
    """JSON that isn't one row a line. Past a fault in its syntax no row can be told from the next, so that is fatal.

    ijson won't do: it refuses Python's own NaN, hides a repeated key, turns half an emoji into "?", loses the rest of
    the file to one bad byte, and can't give a row's line or its spelling.
    """

    def __init__(self, source: TextSource) -> None:
        self._source = source
        self._buffer = ""
        self._position = 0
        self._line = 1

    def read_objects(self) -> Iterator[Row]:
        while self._peek():
            yield self._take_row()

    def read_list(self, text_field: str) -> Iterator[Row]:
        self._expect("[")
        while self._peek() != "]":
            yield self._take_row(text_field)
            if self._peek() != "]":
                self._expect(",")
        self._expect("]")
        if self._peek():
            raise self._error("more follows the end of the list")

    def _read_more(self) -> bool:
        rest = self._buffer[self._position :]
        more = self._source.stream.read(max(_CHUNK_LENGTH, len(rest)))
        self._buffer, self._position = rest + more, 0
        return bool(more)

    def _advance(self, end: int) -> str:
        passed = self._buffer[self._position : end]
        self._line += passed.count("\n")
        self._position = end
        return passed

    def _peek(self) -> str:
        """The next character that isn't space, or nothing at the end."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._position).end())  # type: ignore[union-attr]
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def _expect(self, character: str) -> None:
        if (found := self._peek()) != character:
            raise self._error(f"expected {character!r}" if found else "the file ends before the list does")
        self._position += 1

    def _take_row(self, string_field: str | None = None) -> Row:
        line = self._line
        return _parse(line, *self._source.checked(self._advance(self._find_end())), string_field)

    def _find_end(self) -> int:
        while True:
            try:
                length = json.JSONDecoder().raw_decode(self._buffer, self._position)[1] - self._position
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "it can't be parsed").removesuffix(" at")
                if len(self._buffer) - self._position > MAX_ROW_LENGTH:
                    raise self._error(f"{reason}, or the row has more than {MAX_ROW_LENGTH:,} characters") from None
                if not self._read_more():
                    raise self._error(reason) from None
                continue
            if length > MAX_ROW_LENGTH:
                raise self._error(f"the row has more than {MAX_ROW_LENGTH:,} characters")
            # A number that touches the end of the buffer may go on in the next chunk.
            if self._position + length < len(self._buffer) or not self._read_more():
                return self._position + length

    def _error(self, reason: str) -> SmertiError:
        return SmertiError(
            f"{self._source.name} can't be read as JSON from line {self._line}: {reason}. "
            "Repair it, or save it as JSON Lines, where a bad row costs only that row."
        )
