"""One rewrite of one text while its gaps are being filled."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy
from spacy.tokens import Span, Token

from ...core.candidates import Request
from ...core.edits import Edit, Ranges, splice
from ...english.grammar.rewritable import with_fills
from ...english.grammar.text import Text
from ...english.words.casing import Case, apply_case
from ...english.words.strings import with_topic
from ...models.protocol import Cloze
from ..clozes import CONTEXT, MAX_SPREAD, make_cloze, window


class Fill(NamedTuple):
    words: str
    # What it gains over the old words in all, and in fluency alone, in nats.
    gain: float = 0.0
    fluency: float = 0.0


@dataclass(eq=False)
class Gap:
    # Offsets in the input, and where the gap starts once the entity is in place.
    start: int
    end: int
    at: int
    old: str
    span: Span
    head: Token
    tag: str
    case: Case
    # A word that is masked twice is filled once: its later gaps follow the first.
    leader: "Gap | None" = None
    fill: Fill | None = None
    # Common words that stand to the new entity as the old word stood to the old one, closest first.
    associates: Sequence[str] = ()
    # The score of leaving the old words, and their share of it that is fluency.
    keep_score: float = 0.0
    keep_fluency: float = 0.0
    spent: set[str] = field(default_factory=set)

    @property
    def worth(self) -> float:
        return self.fill.gain + min(0.0, self.fill.fluency) if self.fill else 0.0


class Draft:
    def __init__(
        self, request: Request[Text], noise: numpy.random.Generator | None = None, *, is_literal: bool = False
    ) -> None:
        """A literal draft fills each gap apart, and with no repairs but at the seams, as the paper does."""
        self.request, self._is_literal = request, is_literal
        # Drawn from for every variant but the first.
        self.noise = noise
        exchange, text = request.so_far, request.text
        self.base = [edit for edit in exchange.edits if edit.kind != "fill"]
        masked = Ranges(exchange.gaps)
        applied = [edit for edit in self.base if not masked.overlaps(edit.start, edit.end)]
        self.string = splice(text.string, applied)
        self.gaps: list[Gap] = []
        leaders: dict[tuple[str, str], Gap] = {}
        shift = passed = 0
        for start, end in exchange.gaps:
            while passed < len(applied) and applied[passed].end <= start:
                shift += len(applied[passed].text) - (applied[passed].end - applied[passed].start)
                passed += 1
            span = text.doc.char_span(start, end, alignment_mode="expand")
            if span is None or not len(span) or text.fixed.overlaps(start, end):
                continue
            head = span.root if text.is_parsed else span[-1]
            gap = Gap(
                start, end, start + shift, text.string[start:end], span, head, text.tags[head.i], text.case_at(span[0])
            )
            leader = leaders.setdefault((gap.old.lower(), gap.tag), gap)
            gap.leader = None if leader is gap or is_literal else leader
            self.gaps.append(gap)
        self.leaders = [gap for gap in self.gaps if gap.leader is None]

    def words(self, gap: Gap) -> str:
        fill = (gap.leader or gap).fill
        # That one modifier was dropped says nothing of the same word elsewhere.
        is_kept = fill is None or (gap.leader and not fill.words)
        return gap.old if is_kept or not fill else apply_case(fill.words, gap.case)

    def clusters(self) -> list[list[Gap]]:
        """The gaps to fill, in runs that one window can show."""
        runs: list[list[Gap]] = []
        for gap in self.leaders:
            if not runs or gap.at - runs[-1][0].at > MAX_SPREAD:
                runs.append([])
            runs[-1].append(gap)
        return runs

    def pieces(self, masked: Sequence[Gap], context: int = CONTEXT) -> list[str]:
        """The text around some gaps, with the other gaps as they now stand."""
        left, right = window(self.string, masked[0].at, masked[-1].at + len(masked[-1].old), context)
        pieces = [""]
        for index in range(bisect_left(self.gaps, left, key=lambda gap: gap.at), len(self.gaps)):
            gap = self.gaps[index]
            if gap.at + len(gap.old) > right:
                break
            pieces[-1] += self.string[left : gap.at]
            if gap in masked:
                pieces.append("")
            else:
                pieces[-1] += self.words(gap)
            left = gap.at + len(gap.old)
        pieces[-1] += self.string[left:right]
        return pieces

    def passage(self, gaps: Sequence[Gap]) -> str:
        """The text around some gaps, as it now reads."""
        return "".join(
            piece + word for piece, word in zip(self.pieces(gaps), [*(self.words(g) for g in gaps), ""], strict=True)
        )

    def cloze(self, masked: Sequence[Gap], context: int = CONTEXT, *, is_headed: bool = True) -> Cloze:
        pieces = self.pieces(masked, context)
        if is_headed:
            pieces[0] = with_topic(self.request.goal, pieces[0])
        wanted = [
            [
                gap.head.text,
                *(apply_case(word, "sentence") if gap.old.istitle() else word for word in gap.associates),
            ]
            for gap in masked
        ]
        return make_cloze(pieces, wanted)

    def edits(self) -> list[Edit]:
        text, changed = self.request.text, [(gap, words) for gap in self.gaps if (words := self.words(gap)) != gap.old]
        # A dropped word takes the space after it along.
        fills = [Edit(gap.start, gap.end + (not words), words, "fill") for gap, words in changed]
        return with_fills(text, self.base, fills, repairs=not self._is_literal) if fills else self.base
