"""What was done to a text: an exchange, or a rewrite of an attribute."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Self

from spacy.tokens import Doc, Span

from .alignment import carry_over
from .alignment.gold import gold_of
from .candidates import Candidate
from .categories import turned_cats, untold, untold_error
from .edits import Edit, Offsets, Ranges, splice
from .markup import fragment, render_row
from .swaps import Swap
from .targets import REACHED, Target, joined
from .tokens import exact_span, is_word, offsets

MASK = "[mask]"


class Result:
    """To alter one, assign `dataclasses.replace(result, ...)` to the extension that it came from."""

    doc: Doc
    status: str
    edits: Sequence[Edit]
    # The chance that a careful reader would keep it; None where nothing was judged.
    score: float | None
    suggested_edits: Sequence[Edit]

    @property
    def goal(self) -> str | None:
        """What the text was steered toward."""
        raise NotImplementedError

    @property
    def text(self) -> str:
        """The new text."""
        return splice(self.doc.text, self.edits)

    @property
    def suggestion(self) -> str | None:
        """With the status "no_fit", the text that scored best."""
        return splice(self.doc.text, self.suggested_edits) if self.suggested_edits else None

    @property
    def variants(self) -> list[Self]:
        return [self]

    def to_doc(self) -> Doc:
        """The new text as a `Doc`, with the entities, span groups, sentence starts and categories carried over."""
        return carry_over(gold_of(self.doc), self.edits, self.goal)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, with the columns that the command writes."""
        raise NotImplementedError

    def _common_columns(self) -> dict[str, Any]:
        edits, score = [edit._asdict() for edit in self.edits], None if self.score is None else round(self.score, 3)
        return {"edits": edits, "status": self.status, "smerti_score": score}

    def as_candidate(self) -> Candidate:
        return Candidate(self.edits, self.status)

    def _repr_html_(self) -> str:
        return fragment(render_row(self.doc.text, each.edits, self.goal, self.status, None) for each in self.variants)


@dataclass(frozen=True)
class Exchange(Result):
    doc: Doc = field(repr=False)
    status: str
    entity: str | None = None
    original: Span | None = None
    mentions: Sequence[Span] = ()
    gaps: Sequence[Offsets] = ()
    edits: Sequence[Edit] = ()
    # The edits of each further variant, best first.
    alternatives: Sequence[Sequence[Edit]] = ()
    score: float | None = None
    alternative_scores: Sequence[float | None] = ()
    # Each swap with its mentions. `entity`, `original` and `mentions` describe the first.
    swaps: Sequence[Swap] = ()
    # For the score, which a later component may give: see `Candidate`.
    is_named: bool = field(default=False, repr=False)
    certainty: float = field(default=1.0, repr=False)
    suggested_edits: Sequence[Edit] = field(default=(), repr=False)
    # With the status "not_found": which swap failed, and why.
    cause: str = field(default="", repr=False)

    @property
    def goal(self) -> str | None:
        return self.entity

    @property
    def masked(self) -> str:
        """The text with the replacement entity in place and `[mask]` for each gap."""
        gaps = Ranges(self.gaps)
        kept = [edit for edit in self.edits if edit.kind != "fill" and not gaps.overlaps(edit.start, edit.end)]
        return splice(self.doc.text, sorted(kept + [Edit(start, end, MASK, "fill") for start, end in self.gaps]))

    @property
    def variants(self) -> list[Self]:
        """One exchange for each distinct rewrite, best first."""
        others = zip_longest(self.alternatives, self.alternative_scores[: len(self.alternatives)])
        return [
            replace(self, edits=edits, score=score, alternatives=(), alternative_scores=())
            for edits, score in [(self.edits, self.score), *others]
        ]

    @property
    def achieved_rate(self) -> float:
        """The share of the words outside the mentions that fills rewrote."""
        fills = Ranges((edit.start, edit.end) for edit in self.edits if edit.kind == "fill")
        mentions = Ranges(self.as_candidate().all_mentions)
        words = [offsets(token) for token in self.doc if is_word(token.text) and not mentions.overlaps(*offsets(token))]
        return sum(fills.overlaps(*word) for word in words) / max(1, len(words))

    def to_doc(self) -> Doc:
        return carry_over(gold_of(self.doc), self.edits, self.entity, *(swap.new for swap in self.swaps))

    def to_dict(self) -> dict[str, Any]:
        text = self.doc.text
        original = None if self.original is None else text[self.original.start_char : self.original.end_char]
        own = {"text": text, "replaced": self.text, "masked": self.masked, "original": original}
        return own | self._common_columns() | {"smerti_suggestion": self.suggestion}

    def as_candidate(self) -> Candidate:
        original = None if self.original is None else offsets(self.original)
        return Candidate(
            self.edits,
            self.status,
            original,
            [offsets(span) for span in self.mentions],
            self.gaps,
            swaps=[swap._replace(mentions=tuple(map(offsets, swap.mentions))) for swap in self.swaps],
            is_named=self.is_named,
            certainty=self.certainty,
        )


def with_spans(doc: Doc, swaps: Iterable[Swap]) -> list[Swap]:
    return [swap._replace(mentions=[exact_span(doc, where) for where in swap.mentions]) for swap in swaps]


@dataclass(frozen=True)
class Rewrite(Result):
    doc: Doc = field(repr=False)
    status: str
    # A list where several attributes were asked for.
    target: Target | None = None
    edits: Sequence[Edit] = ()
    # All the values of those attributes, the target among them.
    labels: Sequence[str] = ()
    score: float | None = None
    # With several, the labels of each, in the target's order.
    attributes: Sequence[Sequence[str]] = field(default=(), repr=False)
    suggested_edits: Sequence[Edit] = field(default=(), repr=False)
    # The thing whose opinions alone were to flip.
    aspect: str | None = None

    @property
    def goal(self) -> str | None:
        return joined(self.target)

    def to_dict(self) -> dict[str, Any]:
        label = self.goal if self.status in REACHED else None
        last = {"rewritten_to": label, "smerti_target": self.goal, "smerti_suggestion": self.suggestion}
        return {"text": self.doc.text, "rewritten": self.text} | self._common_columns() | last

    def to_doc(self, cats: Mapping[str, str] | None = None) -> Doc:
        """Categories follow the rewrite. Where their names don't tell, `cats` gives the one for a value."""
        doc, named = super().to_doc(), list((cats or {}).items())
        if self.status != "ok" or self.target is None:
            return doc
        targets = [self.target] if isinstance(self.target, str) else self.target
        attributes = self.attributes or [self.labels]
        for index, (target, labels) in enumerate(zip(targets, attributes, strict=False)):
            # A name in words may well be a topic, but a number says nothing.
            unclear = [name for name in untold(doc.cats, labels, attributes, named) if any(map(str.isdigit, name))]
            if unclear:
                fix = f'Name the one for a value, as in to_doc(cats={{"{target}": "{unclear[-1]}"}}), or "" for none.'
                raise untold_error(unclear, labels, fix)
            doc.cats = turned_cats(doc.cats, None if self.aspect and not index else target, labels, named)
        return doc
