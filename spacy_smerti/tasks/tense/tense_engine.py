"""Tense, by the grammar's rules: the attribute that every rewriter knows beside its model's."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit
from ...english.grammar.seams import mend_seams
from ...english.grammar.text import Text
from ..certainty import certainty_of
from .retensing import in_tense, risks


class TenseEngine:
    needs = ()

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return [[retense(request.text, request.goal)] for request in requests]


def retense(text: Text, tense: str) -> Candidate:
    """Protected verbs stay as they are."""
    verbs = in_tense(text, tense)
    edits: list[Edit] = []
    for change in sorted(filter(None, verbs.values())):
        if _is_free(text, change, edits[-1].end if edits else 0):
            edits += change
    if not edits:
        return Candidate(status="already_target" if verbs and not any(verbs.values()) else "not_turned")
    return Candidate(mend_seams(text, edits), certainty=certainty_of("tense", risks(verbs)))


def _is_free(text: Text, change: Sequence[Edit], reached: int) -> bool:
    return reached <= change[0].start and not any(text.fixed.overlaps(edit.start, edit.end) for edit in change)
