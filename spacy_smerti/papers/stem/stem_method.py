"""What a baseline's method has to do, and how what it learnt from a corpus is saved: as plain data, never a pickle."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

import srsly

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit, EditKind
from ...core.errors import SmertiError
from ...english.grammar.text import Text
from ...english.words.casing import apply_case
from .lines import Line, Run

FORMAT = 1
UNSUPPORTED = Candidate(status="unsupported")


class Method:
    library: ClassVar[str]
    needs = ("fitted",)

    def __init__(self) -> None:
        self._learnt: dict[str, Any] | None = None
        self._is_ready = False

    def learn(self, lines: Sequence[Line], seed: int) -> dict[str, Any]:
        raise NotImplementedError

    def prepare(self, learnt: dict[str, Any]) -> None:
        """Build what `exchange` looks things up in."""
        raise NotImplementedError

    def exchange(self, request: Request) -> Candidate:
        raise NotImplementedError

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        return [[UNSUPPORTED if r.settings.named_words or r.so_far.swaps else self.exchange(r)] for r in requests]

    def check_installed(self) -> None:
        if find_spec(self.library) is None:
            raise SmertiError(f"This baseline needs {self.library}. Install spacy-smerti with its `baselines` extra.")

    def fit(self, lines: Sequence[Line], seed: int = 0) -> None:
        self.check_installed()
        if not any(lines):
            raise SmertiError("The corpus has no words to fit a baseline on. Give it some English texts.")
        self._learnt, self._is_ready = self.learn(lines, seed), False

    def load(self) -> None:
        if self._learnt is None:
            raise SmertiError(
                "This baseline has not been fitted. Call the pipe's fit(texts), or load what `smerti baselines` saved."
            )
        if not self._is_ready:
            self.check_installed()
            self.prepare(self._learnt)
            self._is_ready = True

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps({"format": FORMAT, "learnt": self._learnt})

    def from_bytes(self, data: bytes) -> None:
        try:
            saved: Any = srsly.msgpack_loads(data)
            version, learnt = saved["format"], saved["learnt"]
        except (ValueError, KeyError, TypeError) as error:
            raise SmertiError("The saved baseline is damaged. Copy it or fit it again.") from error
        if version > FORMAT:
            raise SmertiError(f"This baseline was saved in format {version}, past {FORMAT}. Upgrade spacy-smerti.")
        self._learnt, self._is_ready = learnt, False

    def to_disk(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())

    def from_disk(self, path: Path) -> None:
        self.from_bytes(path.read_bytes() if path.is_file() else b"")


def substitute(text: Text, old: Run, new: str, kind: EditKind) -> Edit:
    """As published, a baseline repairs no grammar. Only the letter case follows the text's."""
    span = text.doc[old[0].position : old[-1].position + 1]
    return text.edit(span, apply_case(new, text.case_at(span[0])), kind)


def exchanged(edits: Sequence[Edit]) -> Candidate:
    mentions = [edit[:2] for edit in sorted(edits) if edit.kind == "entity"]
    return Candidate(sorted(edits), "ok" if edits else "no_candidate", next(iter(mentions), None), mentions)
