"""A sentence with its markers' scores, and the changes that are weighed for it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Span

from ....core.edits import Edit, Offsets, splice
from ....english.grammar.cues import Cue, read_cues
from ....english.grammar.seams import mend_seams
from ....english.grammar.text import Text
from ....english.words.strings import tidy
from ....models.attributes.markers import MarkerScores


class Change(NamedTuple):
    """One way to alter one place, with its repairs."""

    edits: tuple[Edit, ...]
    # What it loses in content and fluency, in the units of a hypothesis's score.
    cost: float
    # The rest of the clause that it negates. A second change there would flip the meaning back.
    scope: Offsets | None = None

    def clashes(self, other: "Change") -> bool:
        # Edits that only touch clash too: they could glue two words together.
        return any(a[0] <= b[1] and b[0] <= a[1] for a in self._claims() for b in other._claims())

    def _claims(self) -> list[Offsets]:
        return [*(edit[:2] for edit in self.edits), *filter(None, [self.scope])]


class Sentence:
    def __init__(self, text: Text, span: Span, scores: MarkerScores) -> None:
        self.text, self.span, self.scores = text, span, scores
        self.start, self.end = span.start_char, span.end_char

    @cached_property
    def cues(self) -> list[Cue]:
        cues = read_cues(self.text.string[self.start : self.end], self.start)
        return [cue for cue in cues if not self.text.fixed.overlaps(cue.start, cue.end)]

    def tokens(self, where: Cue | Offsets) -> Span | None:
        """The tokens at some offsets, if these are the ends of tokens."""
        return self.text.doc.char_span(where[0], where[1])

    def allows(self, change: Change) -> bool:
        reached = self.start
        for edit in change.edits:
            if not reached <= edit.start <= edit.end <= self.end or not self.text.may_edit(edit):
                return False
            reached = edit.end
        return True

    def edits(self, changes: Iterable[Change]) -> list[Edit]:
        edits = sorted(edit for change in changes for edit in change.edits)
        mended = [e for e in mend_seams(self.text, edits) if self.start <= e.start and e.end <= self.end]
        return [edit for edit in mended if edit.text != self.text.string[edit.start : edit.end]]

    def reading(self, changes: Iterable[Change]) -> str:
        """The sentence with the changes, as a model is shown it."""
        return tidy(splice(self.text.string, self.edits(changes), self.start, self.end))

    def pieces(self, gaps: Sequence[Offsets], changes: Iterable[Change] = ()) -> list[str]:
        """The text around some gaps, with the changes that lie outside them."""
        edits = sorted(edit for change in changes for edit in change.edits)
        starts, ends = [self.start, *(end for _, end in gaps)], [*(start for start, _ in gaps), self.end]
        return [
            splice(self.text.string, [e for e in edits if start <= e.start < end and e.end <= end], start, end)
            for start, end in zip(starts, ends, strict=True)
        ]
