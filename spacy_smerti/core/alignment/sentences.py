"""Carrying sentence starts, which have three values: yes, no and not known."""

from collections.abc import Sequence

from spacy.tokens import Doc

from .tokens import Link

_YES, _UNKNOWN, _NO = 1, 0, -1
_SENTENCE_ENDS = frozenset(".!?…")


def sentence_starts(doc: Doc, new_doc: Doc, links: Sequence[Link]) -> list[int]:
    """The value of `SENT_START` for each new token."""
    old = doc.to_array("SENT_START").astype("int64").tolist()
    # Where only the starts were marked, or nothing was, no new token is known not to be one.
    marks_others = _NO in old
    new: list[int] = []
    # What deleted tokens hand on to the next one, and what is left for a token whose place an insertion took.
    handed_on, displaced = _NO, None
    for link in links:
        own = old[link.old.start : link.old.stop]
        if own and displaced is not None:
            own[0], displaced = displaced, None
        if not link.new:
            handed_on = max(handed_on, own[0], _UNKNOWN if max(own[1:], default=_NO) > _NO else _NO)
            continue
        around = old[link.old.start : link.old.stop + 1] or old[-1:]
        known = marks_others and _UNKNOWN not in around and _YES not in own[1:]
        inner = _NO if known else _UNKNOWN
        if own:
            first = own[0]
        elif link.leads and displaced is None and link.old.start < len(old):
            first, displaced = old[link.old.start], inner
        else:
            first = inner
        if handed_on > _NO and not (link.kind and new_doc[link.new.start].is_space and new):
            first, handed_on = max(first, handed_on), _NO
        new.append(first)
        new += [_UNKNOWN if new_doc[i - 1].text[-1] in _SENTENCE_ENDS else inner for i in link.new[1:]]
    return [_YES, *new[1:]]
