"""Carrying annotation to the edited text. What the edits make unknown is left missing, never guessed."""

from collections.abc import Sequence
from copy import deepcopy

import numpy
from spacy.tokens import Doc, Span, SpanGroup

from ..edits import Edit
from .sentences import sentence_starts
from .spans import Fate, SpanMap
from .tokens import Link, link_tokens

# A span group can't mark tokens as unknown, so its attrs list, under this key, where it lost a span.
UNALIGNED = "smerti_unaligned"

_ENTITY_COLUMNS = ["ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
_MISSING, _INSIDE, _OUTSIDE, _BEGINS = range(4)


def carry_over(doc: Doc, edits: Sequence[Edit], *entities: str | None) -> Doc:
    """`doc` with `edits` applied, keeping its entities, span groups, sentence starts and categories.

    `entities`, which "entity" edits put in, tell their own determiner ("The Hague") from one that grammar added.
    """
    new_doc, links = link_tokens(doc, edits, [*filter(None, entities)])
    spans = SpanMap(doc, new_doc, links)
    if len(doc) and len(new_doc):
        starts = numpy.array(sentence_starts(doc, new_doc, links), dtype="int64").astype("uint64")
        columns = numpy.column_stack([_entity_rows(doc, len(new_doc), links, spans), starts])
        new_doc.from_array([*_ENTITY_COLUMNS, "SENT_START"], columns)  # type: ignore[arg-type]
    bounds = {(ent.start, ent.end) for ent in doc.ents}
    for key, group in doc.spans.items():
        new_doc.spans[key] = _carry_group(group, new_doc, spans, bounds)
    new_doc.cats = dict(doc.cats)
    return new_doc


def _entity_rows(doc: Doc, length: int, links: Sequence[Link], spans: SpanMap) -> numpy.ndarray:
    """A new word is missing, not "O", unless it is part of a known entity: it may well be a name or a date."""
    old = doc.to_array(_ENTITY_COLUMNS)  # type: ignore[arg-type]
    new = numpy.zeros((length, len(_ENTITY_COLUMNS)), dtype="uint64")
    for link in links:
        if link.kind is None:
            new[link.new.start] = old[link.old.start]
        elif link.kind == "grammar":
            new[link.new.start : link.new.stop, 0] = _repaired_iob(old, link.old)
    for ent in doc.ents:
        tokens, fate = spans.follow(ent.start, ent.end)
        rows = new[tokens.start : tokens.stop]
        if fate is Fate.SAME:
            rows[:] = numpy.array([_INSIDE, ent.label, ent.kb_id, ent.id], dtype="uint64")
        elif fate is Fate.REPLACED:
            # The identifiers named the thing that is gone.
            rows[:] = numpy.array([_INSIDE, ent.label, 0, 0], dtype="uint64")
        else:
            rows[:] = _MISSING
            continue
        rows[0, 0] = _BEGINS
    return new


def _repaired_iob(old: numpy.ndarray, tokens: range) -> int:
    """A repaired word keeps an "O" or a block, and an added one is "O" if the words beside it were annotated."""
    if not tokens:
        return _OUTSIDE if old[max(0, tokens.start - 1) : tokens.start + 1, 0].all() else _MISSING
    rows = old[tokens.start : tokens.stop]
    return int(rows[0, 0]) if (rows[:, 0] == rows[0, 0]).all() and not rows[:, 1].any() else _MISSING


def _carry_group(group: SpanGroup, new_doc: Doc, spans: SpanMap, entities: set[tuple[int, int]]) -> SpanGroup:
    kept, lost = [], []
    for span in group:
        tokens, fate = spans.follow(span.start, span.end)
        # A clause with a new word is still that clause, but a name with a new word is another name.
        if fate is Fate.LOST or (fate is Fate.REWORDED and (span.start, span.end) in entities):
            lost.append(tokens)
        else:
            kb_id, span_id = span.kb_id if fate is Fate.SAME else 0, 0 if fate is Fate.REPLACED else span.id
            kept.append(Span(new_doc, tokens.start, tokens.stop, label=span.label, kb_id=kb_id, span_id=span_id))
    attrs = deepcopy(group.attrs)
    for start, end in attrs.pop(UNALIGNED, ()):
        if (earlier := group.doc.char_span(start, end, alignment_mode="expand")) is not None:
            lost.append(spans.follow(earlier.start, earlier.end)[0])
    stretches = (new_doc[tokens.start : tokens.stop] for tokens in lost if tokens)
    if unaligned := sorted({(stretch.start_char, stretch.end_char) for stretch in stretches}):
        attrs[UNALIGNED] = [list(offsets) for offsets in unaligned]
    return SpanGroup(new_doc, name=group.name, attrs=attrs, spans=kept)
