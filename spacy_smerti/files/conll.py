"""CoNLL's columns: a token on each line, with its entity tag last, and a blank line after each sentence.

spaCy's converter won't do: it holds the whole file, misreads BIOES and uneven columns, and can't give a fault's line.
"""

import re
from collections.abc import Iterator

from ..core.errors import SmertiError
from .decoding import Line, TextSource
from .docbins import unpack_doc
from .rows import Row
from .token_tags import TAG, TAGS, TOKENS, iob_tags
from .writers import Encoded, OutputRow, Writer, to_utf8

_FIX = "Put the token first on each line and a tag such as O or B-PER last, with a blank line after a sentence."


def read_conll(source: TextSource) -> Iterator[Row]:
    """The marks of documents and the comments go with the sentence after them."""
    kept: list[str] = []
    tokens: list[Line] = []
    for line in source.lines():
        cells = _cells(line.text)
        if line.problem:
            raise SmertiError(f"{source.name}, line {line.number}: {line.problem}.")
        is_note = cells[:1] == ["-DOCSTART-"] or (line.text.startswith("#") and not TAG.fullmatch(cells[-1]))
        if tokens and (not cells or cells[0] == "-DOCSTART-"):
            yield _sentence(source.name, tokens, kept)
            kept, tokens = [], []
        if cells or kept:
            kept.append(line.text.rstrip("\r\n"))
        if cells and (tokens or not is_note):
            tokens.append(line)
    if tokens:
        yield _sentence(source.name, tokens, kept)


def _cells(line: str) -> list[str]:
    """Between tabs, a token may hold a space."""
    line = line.strip(" \t\r\n")
    return re.split(r" *\t[ \t]*" if "\t" in line else " +", line) if line.strip() else []


def _sentence(name: str, lines: list[Line], kept: list[str]) -> Row:
    table = [_cells(line.text) for line in lines]
    for line, cells in zip(lines, table, strict=True):
        if len(cells) != max(2, len(table[0])) or not TAG.fullmatch(cells[-1]):
            raise SmertiError(f"{name}, line {line.number}: {line.text.strip()!r:.80} doesn't fit its columns. {_FIX}")
    words = [cells[0] for cells in table]
    numbers = [str(number) for number in range(len(words) + 1)]
    if len(table[0]) > 2 and len(words) > 3 and words in (numbers[1:], numbers[:-1]):
        raise SmertiError(f"{name}, line {lines[0].number}: the first column numbers the tokens. {_FIX}")
    fields = {"text": " ".join(words), TOKENS: words, TAGS: [cells[-1] for cells in table]}
    return Row(lines[0].number, fields, conll_lines=tuple(kept))


class ConllWriter(Writer):
    """An original is written as it stood. A version has "-" in the columns between its token and its tag."""

    has_columns = False

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        from spacy.vocab import Vocab

        lines, fields = record.row.conll_lines, record.changed
        if lines and record.text == record.row.text:
            return Encoded(to_utf8("\n".join(lines) + "\n\n"))
        if fields and all(isinstance(tag, str) for tag in fields[TAGS]):
            pairs = list(zip(fields[TOKENS], fields[TAGS], strict=True))
        else:
            doc = unpack_doc(record.doc, Vocab()) if record.doc else None
            pairs = list(zip((token.text for token in doc), iob_tags(doc), strict=True)) if doc else []
        sample = lines[-1].strip() if lines else "token\ttag"
        separator, between = "\t" if "\t" in sample else " ", ["-"] * (len(_cells(sample)) - 2)
        written = [separator.join([" ".join(word.split()), *between, tag]) for word, tag in pairs if word.strip()]
        return Encoded(to_utf8("\n".join(written) + "\n\n") if written else b"")
