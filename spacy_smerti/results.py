"""The record of one text's exchange, and the plain data that it is stored as."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from spacy.tokens import Doc, Span

from .alignment import carry_over
from .edits import Edit, Offsets, Ranges, splice
from .errors import SmertiError

RECORD_FORMAT = 1
MASK = "[mask]"


@dataclass(frozen=True)
class Exchange:
    """What was done to `doc`. To alter it, assign `dataclasses.replace(exchange, ...)` to `doc._.exchange`."""

    doc: Doc = field(repr=False)
    status: str
    entity: str | None = None
    original: Span | None = None
    mentions: Sequence[Span] = ()
    gaps: Sequence[Offsets] = ()
    edits: Sequence[Edit] = ()
    # The edits of each further variant, best first.
    alternatives: Sequence[Sequence[Edit]] = ()

    @property
    def text(self) -> str:
        """The new text."""
        return splice(self.doc.text, self.edits)

    @property
    def masked(self) -> str:
        """The text with the replacement entity in place and `[mask]` for each gap."""
        gaps = Ranges(self.gaps)
        kept = [edit for edit in self.edits if edit.kind != "fill" and not gaps.overlaps(edit.start, edit.end)]
        return splice(self.doc.text, sorted(kept + [Edit(start, end, MASK, "fill") for start, end in self.gaps]))

    @property
    def variants(self) -> list[Exchange]:
        """One exchange for each distinct rewrite, best first."""
        return [replace(self, edits=edits, alternatives=()) for edits in (self.edits, *self.alternatives)]

    @property
    def achieved_rate(self) -> float:
        """The share of the words outside the mentions that fills rewrote."""
        fills = Ranges((edit.start, edit.end) for edit in self.edits if edit.kind == "fill")
        words = self._other_words()
        return sum(fills.overlaps(*word) for word in words) / max(1, len(words))

    def to_doc(self) -> Doc:
        """The new text as a `Doc`, with the entities, span groups, sentence starts and categories carried over."""
        return carry_over(self.doc, self.edits, self.entity)

    def _repr_html_(self) -> str:
        from .review.display import render  # It imports this module.

        return render(self)

    def _other_words(self) -> list[Offsets]:
        mentions = Ranges((span.start_char, span.end_char) for span in self.mentions)
        words = [(token.idx, token.idx + len(token)) for token in self.doc if is_word(token.text)]
        return [word for word in words if not mentions.overlaps(*word)]


def is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def to_record(exchange: Exchange) -> dict[str, Any]:
    """Check an exchange, and flatten it to data that msgpack and pickle can carry."""
    text = exchange.doc.text
    gaps = sorted((int(start), int(end)) for start, end in exchange.gaps)
    entities = Ranges((edit.start, edit.end) for edit in exchange.edits if edit.kind == "entity")
    reached = 0
    for start, end in gaps:
        if not reached <= start < end <= len(text) or entities.overlaps(start, end):
            raise SmertiError(
                f"The gap ({start}, {end}) is empty, outside the text, or overlaps another gap or the entity. "
                "Give gaps as separate (start, end) character offsets in doc.text."
            )
        reached = end
    variants = [sorted(edits) for edits in (exchange.edits, *exchange.alternatives)]
    for edits in variants:
        splice(text, edits)
    original = exchange.original
    return {
        "format": RECORD_FORMAT,
        "status": exchange.status,
        "entity": exchange.entity,
        "original": None if original is None else (original.start_char, original.end_char),
        "mentions": tuple((span.start_char, span.end_char) for span in exchange.mentions),
        "gaps": tuple(gaps),
        "variants": tuple(tuple(tuple(edit) for edit in edits) for edits in variants),
    }


def from_record(doc: Doc, record: dict[str, Any]) -> Exchange:
    if record["format"] > RECORD_FORMAT:
        raise SmertiError(
            f"This Doc holds an exchange in format {record['format']}, and this version reads up to "
            f"{RECORD_FORMAT}. Upgrade spacy-smerti."
        )

    def span(offsets: Offsets) -> Span:
        # A later component may have merged tokens.
        return cast(Span, doc.char_span(*offsets, alignment_mode="expand"))

    edits, *alternatives = ([Edit(*edit) for edit in edits] for edits in record["variants"])
    return Exchange(
        doc,
        status=record["status"],
        entity=record["entity"],
        original=None if record["original"] is None else span(record["original"]),
        mentions=[span(offsets) for offsets in record["mentions"]],
        gaps=[(start, end) for start, end in record["gaps"]],
        edits=edits,
        alternatives=alternatives,
    )
