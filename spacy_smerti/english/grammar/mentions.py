"""Finding the words that a user names, and every mention of them: not another word of the same spelling."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from spacy.tokens import Span, Token

from ...core.edits import Offsets
from ...core.tokens import DETERMINERS, offsets, span_at
from ..words.countries import country_named
from ..words.lexicon import FUNCTION_WORDS, look_up
from ..words.people import is_title
from ..words.readings import Reading, read_entity
from .slots import MAX_SLOT_TOKENS, Slot, widen
from .text import Text

_CONTRACTION = re.compile(r"['’](?!s\b|ll\b|d\b)\w", re.IGNORECASE)


def occurrences(text: Text, words: str, kinds: Container[str | None] = ()) -> list[Offsets]:
    """Where the words stand free: first as they were typed, on their own, and as one of `kinds`."""
    found = [match for match in text.find(words) if not _CONTRACTION.match(text.string, match.end())]

    def rank(match: re.Match[str]) -> tuple[bool, ...]:
        span, typed = span_at(text.doc, match.span()), match[0].split() == words.split()
        return not typed, is_part(text, span), span[0].tag_ == "MD", text.kind(span[-1]) not in kinds

    return [match.span() for match in sorted(found, key=rank) if not text.fixed.overlaps(*match.span())]


def other_forms(text: Text, words: str) -> list[Offsets]:
    lemmas = [look_up(word).lemmas for word in words.lower().split()]
    return [offsets(span) for span in _spans_with(text, lemmas) if text.is_free(span)]


def named_choices(text: Text, entity: str, words: str) -> list[tuple[Slot, Reading]]:
    """The words as they were typed, else in another case, else in another form."""
    readings = read_entity(entity)
    places = occurrences(text, words, [reading.kind for reading in readings]) or other_forms(text, words)
    return [slot_at(text, span_at(text.doc, where), readings) for where in places[:1]]


def slot_at(text: Text, span: Span, readings: tuple[Reading, ...]) -> tuple[Slot, Reading]:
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
        if not is_mention(text, core, chosen.core):
            continue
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


def is_mention(text: Text, span: Span, original: Span) -> bool:
    """Whether words that are spelt like the original mean it too."""
    if is_part(text, span) and not is_part(text, original):
        return False
    word, first = span[-1], original[-1]
    if len(span) > 1 or not (look_up(word.lower_).tags or word.lower_ in FUNCTION_WORDS):
        return True
    if word.tag_ in ("MD", "PRP") and not (word.text == first.text and is_capitalised(text, word)):
        return first.tag_ == word.tag_ and not is_capitalised(text, first)
    if is_capitalised(text, first) or (first.is_title and _opens_as_name(text, first)):
        is_verb = text.kind(word) == "verb" and not is_capitalised(text, word)
        return word.lower_ == first.lower_ and not word.is_lower and not is_verb
    return not (is_capitalised(text, word) and text.is_name(word))


def is_capitalised(text: Text, token: Token) -> bool:
    """Whether it has capitals that its place in the text doesn't explain."""
    if token.is_upper and len(token) > 1:
        return text.case_at(token) != "upper"
    return (
        token.text[0].isupper() and not text.starts_sentence(token) and text.case_at(token) in ("as_given", "sentence")
    )


def is_subject(word: Token) -> bool:
    """The "Will" of "Will said" is one, whatever the tagger takes it for."""
    return word.dep_.startswith("nsubj") or any(
        w.tag_ in ("VBZ", "VBD", "MD") for w in word.doc[word.i + 1 : word.i + 2]
    )


def _opens_as_name(text: Text, token: Token) -> bool:
    return text.is_name(token) or (token.tag_.startswith("NNP") and token.ent_type_ in ("ORG", "PRODUCT", "DATE"))


def is_part(text: Text, span: Span) -> bool:
    """Whether it is a piece of a compound or of a longer name: "mother-in-law", "the New York Times"."""
    if not span.text[0].isupper() or not (text.is_name(span[-1]) or is_capitalised(text, span[-1])):
        return text.kind(span[-1]) == "noun" and (text.is_hyphenated(span[0]) or text.is_hyphenated(span[-1]))
    return any(_extends(text, span, step) for step in (-1, 1))


def whole_name(text: Text, span: Span) -> Span:
    """With the words on both sides that are of the same name: the "Ann Lee" that a "Lee" stands in."""
    start, end = span.start, span.end
    while span[0].is_title and _extends(text, text.doc[start:end], -1) and span.start - start < MAX_SLOT_TOKENS:
        start -= 1
    while span[0].is_title and _extends(text, text.doc[start:end], 1) and end - span.end < MAX_SLOT_TOKENS:
        end += 1
    return text.doc[start:end]


def _extends(text: Text, span: Span, step: int) -> bool:
    edge = span[0] if step < 0 else span[-1]
    beyond = [text.doc[i] for i in (edge.i + step, edge.i + 2 * step) if 0 <= i < len(text.doc)]
    if not beyond or edge.ent_type_ in ("DATE", "TIME", "NORP"):
        return False
    near, far = beyond[0], beyond[-1]
    is_one = bool(near.ent_type_) and (edge if step < 0 else near).ent_iob_ == "I"
    if near.text in ("-", "of", "&"):
        joined = text.doc[min(edge.i, far.i) : max(edge.i, far.i) + 1]
        return far.is_title and (is_one or country_named(joined.text) is not None)
    if not near.is_title or near.lower_ in FUNCTION_WORDS or (is_title(near.text) and (step < 0 or not is_one)):
        return False
    return is_one or (is_capitalised(text, near) and not (near.ent_type_ and edge.ent_type_))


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
