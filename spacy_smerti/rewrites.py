"""The record of one text's attribute rewrite, and the plain data that it is stored as."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from .alignment import carry_over
from .edits import Edit, splice
from .errors import SmertiError

RECORD_FORMAT = 1


@dataclass(frozen=True)
class Rewrite:
    """What `attribute_rewriter` did to `doc`."""

    doc: Doc = field(repr=False)
    status: str
    target: str | None = None
    edits: Sequence[Edit] = ()
    # All the values of the attribute, the target among them.
    labels: Sequence[str] = ()

    @property
    def text(self) -> str:
        """The new text."""
        return splice(self.doc.text, self.edits)

    def to_doc(self) -> Doc:
        """The new text as a `Doc` with its annotation carried over. Categories that name the attribute's values
        follow the rewrite, in whatever case they are written.
        """
        doc = carry_over(self.doc, self.edits)
        labels = {label.casefold() for label in self.labels}
        named = [name for name in doc.cats if name.casefold() in labels]
        if self.status == "ok" and self.target is not None and named:
            doc.cats.update({name: float(name.casefold() == self.target.casefold()) for name in named})
            if not any(doc.cats[name] for name in named) and len(named) > 1:
                doc.cats[self.target] = 1.0
        return doc

    def _repr_html_(self) -> str:
        from .review.display import render  # It imports this module.

        return render(self)


def to_record(rewrite: Rewrite) -> dict[str, Any]:
    """Check a rewrite, and flatten it to data that msgpack and pickle can carry."""
    edits = sorted(rewrite.edits)
    splice(rewrite.doc.text, edits)
    return {
        "format": RECORD_FORMAT,
        "status": rewrite.status,
        "target": rewrite.target,
        "edits": tuple(tuple(edit) for edit in edits),
        "labels": tuple(rewrite.labels),
    }


def from_record(doc: Doc, record: dict[str, Any]) -> Rewrite:
    if record["format"] > RECORD_FORMAT:
        raise SmertiError(
            f"This Doc holds a rewrite in format {record['format']}, and this version reads up to "
            f"{RECORD_FORMAT}. Upgrade spacy-smerti."
        )
    edits = [Edit(*edit) for edit in record["edits"]]
    return Rewrite(doc, record["status"], record["target"], edits, tuple(record["labels"]))
