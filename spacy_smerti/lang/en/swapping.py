"""The edits that swaps take."""

from collections.abc import Sequence

from ...core.candidates import Candidate
from ...core.swaps import Swap
from ...core.tokens import offsets, span_at
from .pronouns import agree_pronouns
from .seams import mend_seams
from .text import Text


def swap_named(text: Text, swaps: Sequence[Swap]) -> Candidate:
    edits, done = {}, []
    for swap in swaps:
        found = [(swap.start, swap.start + len(swap.old))] if swap.start is not None else [m.span() for m in text.find(swap.old)]
        if not found:
            return Candidate(status="not_found")
        spans = [span_at(text.doc, where) for where in found]
        edits |= {span.start_char: text.edit(span, swap.new, "entity") for span in spans}
        for span in spans if swap.pronouns else ():
            edits = {edit.start: edit for edit in agree_pronouns(text, span.root, (swap.pronouns,))} | edits
        done.append(swap._replace(mentions=tuple(map(offsets, spans))))
    mentions = done[0].mentions
    return Candidate(mend_seams(text, sorted(edits.values())), "ok", mentions[0], mentions, swaps=done, is_named=True)
