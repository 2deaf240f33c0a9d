"""Carrying a `Doc`'s labels onto the text that a reviewer made of it."""

from collections.abc import Iterator
from itertools import groupby

from spacy.tokens import Doc

from ..core.alignment import carry_over
from ..core.edits import Edit, Offsets, splice
from ..core.tokens import offsets
from .corrections import changes


def corrected_doc(doc: Doc, text: str) -> Doc:
    if text == doc.text:
        return doc
    edits = list(_edits(doc, text))
    return carry_over(doc, edits, *(edit.text for edit in edits if edit.kind == "entity"))


def _edits(doc: Doc, new_text: str) -> Iterator[Edit]:
    """Changes inside a labelled span replace it whole, so that the new words take its label as a new entity does."""
    text = doc.text
    ents = [offsets(ent) for ent in doc.ents]
    spans = sorted({offsets(span) for group in doc.spans.values() for span in group})
    # A span around others, such as a clause, follows its words without help.
    innermost = [at for at in spans if not any(_overlap(at, other) and not _holds(other, at) for other in ents + spans)]
    found = list(changes(text, new_text))

    def home(edit: Edit) -> Offsets | None:
        bounds = next((at for at in [*ents, *innermost] if _overlap(at, edit[:2])), None)
        return (
            bounds if bounds and all(_holds(bounds, each[:2]) for each in found if _overlap(bounds, each[:2])) else None
        )

    for bounds, edits in groupby(found, home):
        if bounds is None:
            yield from edits
        else:
            yield Edit(*bounds, splice(text, edits, *bounds), "entity")


def _overlap(first: Offsets, second: Offsets) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _holds(outer: Offsets, inner: Offsets) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
