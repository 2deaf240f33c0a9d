"""The edits that put an entity into a slot, with the grammar around it repaired."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Token

from ..edits import Edit, Ranges
from .agreement import agree_determiners, agree_possessive, agree_verbs, delete, modifiers
from .casing import apply_case, like
from .inflection import is_mass, needs_determiner
from .phrases import Reading
from .pronouns import agree_pronouns, pronouns_for
from .seams import mend_seams
from .slots import Slot
from .text import Text
from .wordlists import DETERMINERS


def place_everywhere(text: Text, mentions: Sequence[tuple[Slot, Reading]]) -> list[Edit]:
    entities, repairs = [], {}
    for slot, reading in mentions:
        entity, *others = place(text, slot, reading)
        entities.append(entity)
        for edit in others:
            repairs.setdefault((edit.start, edit.start == edit.end), edit)
    return mend_seams(text, sorted([*entities, *_allowed(text, repairs.values(), entities)]))


def _allowed(text: Text, repairs: Iterable[Edit], entities: Sequence[Edit]) -> Iterator[Edit]:
    taken = Ranges((edit.start, edit.end) for edit in entities)
    return (edit for edit in repairs if not taken.overlaps(*edit[:2]) and not text.fixed.overlaps(*edit[:2]))


def place(text: Text, slot: Slot, reading: Reading) -> list[Edit]:
    """The entity's own edit, then the repairs that it calls for."""
    words = reading.bare(text.tags[slot.head.i])
    repairs: list[Edit] = []
    case = text.case_at(slot.span[0])
    if slot.keeps_noun:
        noun = slot.span.text
        is_common = case == "sentence" and slot.span[0].is_title
        words = apply_case(words, case) + " " + (noun[0].lower() + noun[1:] if is_common else noun)
        return [text.edit(slot.span, words, "entity")]
    if reading.kind == "noun":
        determiner = next((word for word in modifiers(text, slot) if _is_determiner(word)), None)
        if determiner is None:
            words = reading.determiner + words
        elif reading.determiner:
            repairs += _swap_determiner(text, slot, reading, determiner)
            words = reading.determiner + words if repairs and not repairs[0].text else words
        if text.kind(slot.head) == "noun":
            repairs += _noun_repairs(text, slot, reading, words)
    elif reading.kind == "verb":
        particles = [word for word in slot.head.rights if word.dep_ == "prt" and word.i >= slot.span.end]
        if not any(particle.lower_ in reading.after.lower().split() for particle in particles):
            repairs += [
                Edit(word.idx - len(word.nbor(-1).whitespace_), word.idx + len(word), "", "grammar")
                for word in particles
            ]
        else:
            words = reading.inflected_head(text.tags[slot.head.i])
    return [text.edit(slot.span, apply_case(words, case), "entity"), *repairs]


def _is_determiner(word: Token) -> bool:
    return word.lower_ in DETERMINERS or word.tag_ == "POS" or word.dep_ in ("det", "nummod")


def _swap_determiner(text: Text, slot: Slot, reading: Reading, old: Token) -> list[Edit]:
    """One determiner stays: the entity's, unless the text's is a negation or an owner's name."""
    if old.lower_ == reading.determiner.strip().lower() or any(word.tag_ == "POS" for word in modifiers(text, slot)):
        return []
    if old.lower_ not in DETERMINERS and old.dep_ != "nummod":
        return []
    if old.i + 1 == slot.span.start:
        return [delete(old)]
    return [text.edit(old, like(reading.determiner.strip(), old.text))]


def _noun_repairs(text: Text, slot: Slot, reading: Reading, words: str) -> Iterator[Edit]:
    head = slot.head
    was_plural = text.tags[head.i] in ("NNS", "NNPS")
    plural = reading.is_plural or (was_plural and not (reading.determiner or reading.is_name or reading.is_mass))
    yield from agree_possessive(text, slot, words, plural=plural)
    if head.dep_ == "compound":
        return
    if not reading.determiner:
        if plural != was_plural or (reading.is_mass and not is_mass(head.lower_)):
            yield from agree_determiners(text, slot, plural=plural, mass=reading.is_mass)
        if not plural and reading.needs_determiner:
            yield from _missing_article(text, slot)
    if plural != was_plural:
        yield from agree_verbs(text, head, plural=plural, last=slot.span[-1])
    yield from agree_pronouns(text, head, pronouns_for(reading.head.lower(), plural=plural, is_name=reading.is_name))


def _missing_article(text: Text, slot: Slot) -> Iterator[Edit]:
    """ "I need sunscreen" becomes "I need a coat". A text that leaves out its own articles is left so."""
    head, before = slot.head, modifiers(text, slot)
    has_determiner = any(word.dep_ in ("det", "poss", "nummod") for word in head.lefts if word.i < slot.span.start)
    is_telegraphic = needs_determiner(head.lower_) and not text.is_name(head) and slot.span[0].dep_ != "det"
    first = before[0] if before else slot.span[0]
    if has_determiner or is_telegraphic or text.case_at(first) in ("title", "upper") or not text.is_free(first):
        return
    if head.dep_ in ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "poss"):
        is_known = head.dep_.startswith("nsubj") or text.is_name(head) or head.head.lower_ == "of"
        yield Edit(first.idx, first.idx, "the " if is_known else "a ", "grammar")
