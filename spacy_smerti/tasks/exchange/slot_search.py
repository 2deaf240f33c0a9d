"""Each way that an entity could enter a text, and what grammar says of it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from spacy.tokens import Token

from ...core.tokens import DETERMINERS, offsets
from ...english.grammar.mentions import slot_at
from ...english.grammar.slots import (
    MAX_SLOT_TOKENS,
    Slot,
    any_word_slots,
    find_slots,
    single,
    widen,
    with_and_without_article,
)
from ...english.grammar.text import QUANTITY_LABELS, Text
from ...english.words.lexicon import FUNCTION_WORDS, look_up, valence
from ...english.words.people import is_group, is_person
from ...english.words.readings import KIND_OF_TAG, RARE_PRIOR, Reading, read_entity
from .fast.sorts import describe_sorts

Pair = tuple[Slot, Reading]
_OWNER_MARKS = ("'s", "’s", "s'", "s’")


def usual_choices(text: Text, entity: str) -> list[Pair]:
    """The constituents of the entity's own kind."""
    return [(slot, reading) for reading in read_entity(entity) for slot in find_slots(text, reading)]


def all_choices(text: Text, entity: str) -> list[Pair]:
    """Also those that an error of the tagger, the parser or the dictionary would hide."""
    readings = read_entity(entity)
    if owners := list(_owner_choices(text, entity, readings[0])):
        return owners
    loose = (_loose_slots(text, reading) for reading in _with_rare_readings(entity, readings))
    pairs = [*usual_choices(text, entity), *chain.from_iterable(loose)]
    if entity.istitle() and is_group(entity.split()[-1]):
        # "Nigerian" takes the place of "British", and never that of "accountant".
        groups = [slot_at(text, ent, readings) for ent in text.doc.ents if ent.label_ == "NORP" and text.is_free(ent)]
        pairs = groups or [(slot, reading) for slot, reading in pairs if slot.keeps_noun or not _names_role(slot)]
    distinct = {(*offsets(s.span), s.keeps_noun, s.drops_article, r.kind): (s, r) for s, r in reversed(pairs)}
    return list(distinct.values())[::-1]


def _names_role(slot: Slot) -> bool:
    return any(word.is_lower and is_person(word.text) and not is_group(word.text) for word in slot.span)


def any_word_choices(text: Text, entity: str) -> list[Pair]:
    return [(slot, read_entity(entity)[0]) for slot in any_word_slots(text)]


def _with_rare_readings(entity: str, readings: tuple[Reading, ...]) -> list[Reading]:
    if " " in entity:
        return list(readings)
    kinds = {"noun", *(KIND_OF_TAG[tag[:2]] for tag in look_up(entity.lower()).tags if tag[:2] in ("VB", "JJ"))}
    rare = sorted(kinds - {reading.kind for reading in readings})
    return [*readings, *(replace(readings[0], kind=kind, log_prior=RARE_PRIOR) for kind in rare)]


def _loose_slots(text: Text, reading: Reading) -> Iterator[Pair]:
    doc = text.doc
    slots = [
        widen(text, single(token).span, token, reading)
        for token in doc
        if token.is_alpha and not text.is_hyphenated(token) and _may_be(text, token, reading)
    ]
    if reading.kind == "noun":
        # Two words may be one name for a thing, whatever the parser thinks: "slow cooker", "hearing aid".
        slots += [
            widen(text, doc[slot.head.i - 1 : slot.head.i + 1], slot.head, reading)
            for slot in slots
            if slot.head.i and text.kind(slot.head) == "noun" and _may_modify(text, slot.head.nbor(-1))
        ]
        names = (ent[ent[0].lower_ == "the" and len(ent) > 1 :] for ent in doc.ents if len(ent) <= MAX_SLOT_TOKENS)
        slots += [Slot(name, name, name[-1]) for name in names if name[-1].tag_ != "POS"]
    for slot in slots:
        if text.is_free(slot.span):
            yield from ((each, reading) for each in with_and_without_article(text, slot, reading))


def _may_be(text: Text, token: Token, reading: Reading) -> bool:
    if text.kind(token) == reading.kind:
        return text.is_content(token) or (token.pos_ == "NOUN" and token.n_lefts > 0)
    tags = look_up(token.lower_).tags
    kinds = {KIND_OF_TAG.get(tag[:2]) for tag in tags} if tags else {"noun"}
    return text.is_content(token) and (reading.kind in kinds or (reading.kind == "adjective" and "VBG" in tags))


def _may_modify(text: Text, token: Token) -> bool:
    is_plain = token.is_alpha and token.lower_ not in FUNCTION_WORDS and not text.is_hyphenated(token)
    return is_plain and token.dep_ in ("amod", "compound", "nmod") and token.whitespace_ == " "


def _owner_choices(text: Text, entity: str, reading: Reading) -> Iterator[Pair]:
    """An entity that names an owner takes the place of an owner, or of an owner and what is owned."""
    owns = [word.lower().endswith(_OWNER_MARKS) for word in entity.split()]
    if not any(owns) or not reading.determiner:
        return
    for mark in (token for token in text.doc[1:-1] if token.tag_ == "POS"):
        start, end = mark.i - 1, mark.i + 1
        while start > max(0, mark.i - MAX_SLOT_TOKENS) and text.kind(text.doc[start - 1]) in ("noun", "adjective"):
            start -= 1
        start -= start > 0 and text.lower[start - 1] in DETERMINERS
        if not owns[-1]:
            end = max(end + 1, min(mark.head.head.i + 1, end + MAX_SLOT_TOKENS))
        span = text.doc[start:end]
        if text.is_free(span):
            yield Slot(span, span, span[-1]), reading


def describe_choice(text: Text, slot: Slot, reading: Reading) -> dict[str, float]:
    """The features of a choice that need no model."""
    head, core, is_noun = slot.head, slot.core, reading.kind == "noun"
    before = text.doc[core.start - 1] if core.start else None
    following = text.doc[core.end] if core.end < len(text.doc) else None
    is_quantity = head.ent_type_ in QUANTITY_LABELS or head.dep_ == "npadvmod"
    is_name = text.is_name(head) or head.ent_type_ in ("NORP", "LANGUAGE")
    names_person = head.ent_type_ == "PERSON" and is_name
    # No dictionary says of every people's name that it is an adjective too.
    may_be_people = reading.is_name and head.ent_type_ == "NORP" and not look_up(reading.head.lower()).tags
    # An entity that has sentiment of its own belongs where the sentiment is.
    lost = [] if slot.keeps_noun or valence(reading.head.lower()) else [word.lower_ for word in slot.span]
    return {
        "reading": reading.log_prior,
        "other_kind": text.kind(head) != reading.kind and not (slot.keeps_noun or may_be_people),
        "subject": head.dep_ in ("nsubj", "nsubjpass", "ROOT") and is_noun,
        "lateness": head.i / len(text.doc),
        "repeated": text.counts[head.lower_] > 1 and not slot.keeps_noun,
        "sentiment": min(1.5, sum(abs(valence(word)) for word in lost) / 2),
        "modifier": is_noun and head.dep_ in ("compound", "amod"),
        "leaves_modifier": is_noun and before is not None and before.dep_ == "compound" and before.head in core,
        "takes_adjective": is_noun and len(core) > 1 and text.kind(core[0]) != "noun",
        "splits_name": core[0].ent_iob_ == "I" or (following is not None and following.ent_iob_ == "I"),
        "extra_words": max(0, len(core) - len(reading.bare("").split())),
        "missing_words": max(0, len(reading.bare("").split()) - len(slot.span)),
        "keeps_noun": slot.keeps_noun,
        "number_clash": is_noun and reading.is_plural != (text.tags[head.i] in ("NNS", "NNPS")),
        "quantity": is_quantity and reading.kind != "adverbial",
        "name_for_word": reading.is_name and not is_name,
        "word_for_name": is_name and not reading.is_name,
        "thing_for_person": not reading.is_name and is_person(reading.head) != (names_person or is_person(head.text)),
        "drops_preposition": not reading.after and slot.span[-1].dep_ == "prep",
        # The article of "the Netherlands" belongs to that name.
        "drops_article": slot.drops_article * (-1 if head.ent_type_ in ("GPE", "LOC") else 1),
        **(describe_sorts(head.text, reading.head) if is_noun else {}),
    }
