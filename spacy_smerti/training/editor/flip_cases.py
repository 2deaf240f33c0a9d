"""Reading the labelled flips that the adapter for reviews learnt from. `editor/README.md` gives their format."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...core.edits import Edit, splice
from ...core.errors import SmertiError
from ...tasks.sentiment.by_editor.prompt import NONE, SAME
from ..open_corpora import read_open_corpus
from ..sources import read_records
from .cases import blocks_of, find_spelt, named_text, text_key
from .flips import Flip, Trial

_CORPORA = ("cebab", "product_reviews", "sentence_polarity")
_TARGETS, _FINDINGS = {"+": "positive", "-": "negative"}, {"same": SAME, "none": NONE}
_SENTENCE_GAP = re.compile(r"(?<=[.!?])\s+|(?:<br />)+")


def public_reviews(folder: Path, films: Path) -> dict[str, str]:
    """The open corpora in `folder`, and each sentence of the revised IMDb reviews `films`, by their keys."""
    if not films.is_file():
        raise SmertiError(f"There is no {films}. Run `spacy project assets --extra`.")
    texts = [record.text for name in _CORPORA for record in read_open_corpus(name, folder)]
    texts += [sentence for record in read_records(films) for sentence in _SENTENCE_GAP.split(record.text)]
    return {text_key(text): " ".join(text.split()) for text in reversed(texts)}


def read_flip_cases(path: Path, public: Mapping[str, str]) -> list[list[Flip]]:
    """The flips of each text."""
    texts = []
    for text, lines in blocks_of(path, public):
        texts.append(flips := list[Flip]())
        for line in lines:
            if line[0] in _TARGETS:
                flips.append(read_flip(text, line, public))
            else:
                flips[-1] = flips[-1]._replace(trials=(*flips[-1].trials, _trial(text, line)))
    return texts


def read_flip(text: str, line: str, public: Mapping[str, str]) -> Flip:
    request, *changes = line.split(" | ")
    flip = Flip(text, _TARGETS[request[0]], request[1:].strip(), "")
    if changes[0] in _FINDINGS:
        return flip._replace(finding=_FINDINGS[changes[0]])
    return flip._replace(rewritten=named_text(changes[0], public) if changes[0][0] == "@" else _changed(text, changes))


def _trial(text: str, line: str) -> Trial:
    head, *changes = line.split(" | ")
    verdict, where = head.split()
    start, end = map(int, where.split(".."))
    return Trial(start, _changed(text[start:end], changes), verdict == "wrong")


def _changed(text: str, changes: Sequence[str]) -> str:
    edits: list[Edit] = []
    for old, _, new in (map(str.strip, change.partition(">")) for change in changes):
        reached = edits[-1].end if edits else 0
        found = (match.span() for match in find_spelt(old, text) if match.start() >= reached)
        where = tuple(map(int, old.split(".."))) if re.fullmatch(r"\d+\.\.\d+", old) else next(found, None)
        if where is None:
            raise SmertiError(f"The change of {old!r} doesn't fit its text. Name words that stand there, in order.")
        start, end = where
        edits.append(Edit(start - (not new and start > reached and text[start - 1] == " "), end, new, "fill"))
    return " ".join(splice(text, edits).split())
