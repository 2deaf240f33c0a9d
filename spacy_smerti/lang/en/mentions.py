"""Finding the words that `instead_of` names, and every mention of the original entity."""

from collections.abc import Iterator
from dataclasses import replace

from spacy.tokens import Span, Token

from .lexicon import look_up
from .phrases import Reading
from .slots import Slot, widen
from .text import Text
from .wordlists import DETERMINERS


def named_slot(text: Text, words: str, readings: tuple[Reading, ...]) -> tuple[Slot, Reading] | None:
    """The words as they were typed, else in another case, else in another form."""
    matches = sorted(text.find(words), key=lambda match: match[0] != words)
    spans = [text.doc.char_span(*match.span(), alignment_mode="contract") for match in matches]
    exact = [span for span, match in zip(spans, matches, strict=True) if span is not None and span.text == match[0]]
    lemmas = [look_up(word).lemmas for word in words.lower().split()]
    span = next((span for span in exact or _spans_with(text, lemmas) if text.is_free(span)), None)
    if span is None:
        return None
    if len(span) > 1 and span[-1].lower_ in ("'s", "’s", "'", "’") and text.is_tagged and span[-1].dep_ == "case":
        span = span[:-1]
    head = _head(text, span)
    reading = _reading_for(text, head, readings)
    core = span[1:] if len(span) > 1 and span[0].lower_ in DETERMINERS and head.i > span.start else span
    if core is span:
        return widen(text, core, head, reading, keep_modifiers=True), reading
    # The text's determiner stays unless the entity brings one.
    return Slot(span if reading.determiner or reading.kind != "noun" else core, core, head), reading


def all_mentions(
    text: Text, chosen: Slot, reading: Reading, readings: tuple[Reading, ...]
) -> list[tuple[Slot, Reading]]:
    if chosen.keeps_noun:
        return [(chosen, reading)]
    mentions = [(chosen, reading)]
    reached = 0
    for core in _spans_with(text, [text.lemmas(token) for token in chosen.core]):
        head = core[min(len(core) - 1, max(0, chosen.head.i - chosen.core.start))]
        own = reading
        if _is_other_word(text, head, chosen.head):
            own = _reading_for(text, head, readings)
            if own not in readings:
                continue
        slot = widen(text, core, head, own, keep_modifiers=True)
        slot = slot._replace(drops_article=chosen.drops_article and head.dep_ != "compound")
        clashes = slot.span.start < chosen.span.end and chosen.span.start < slot.span.end
        if not clashes and slot.span.start >= reached and text.is_free(slot.span):
            mentions.append((slot, own))
            reached = slot.span.end
    return sorted(mentions, key=lambda mention: mention[0].span.start)


def _is_other_word(text: Text, token: Token, original: Token) -> bool:
    """The verb in "book a table" is no mention of a book."""
    tags = look_up(text.lower[token.i]).tags
    return text.is_tagged and {text.kind(token), text.kind(original)} == {"noun", "verb"} and text.tags[token.i] in tags


def _spans_with(text: Text, lemmas: list[frozenset[str]]) -> Iterator[Span]:
    doc = text.doc
    for start in range(len(doc) - len(lemmas) + 1) if lemmas else ():
        if all(not forms.isdisjoint(text.lemmas(doc[start + i])) for i, forms in enumerate(lemmas)):
            yield doc[start : start + len(lemmas)]


def _head(text: Text, span: Span) -> Token:
    return span.root if text.is_parsed else span[0] if text.kind(span[0]) == "verb" else span[-1]


def _reading_for(text: Text, head: Token, readings: tuple[Reading, ...]) -> Reading:
    """The reading of the slot's kind. A single word can be pressed into any kind: "to google"."""
    kind, first = text.kind(head), readings[0]
    is_single = not (first.determiner or first.before or first.after)
    pressed = replace(first, kind=kind) if kind and is_single else first
    return next((reading for reading in readings if reading.kind == kind), pressed)
