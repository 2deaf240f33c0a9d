"""The edits that put an entity into a slot, with the grammar around it repaired."""

from collections.abc import Iterator
from dataclasses import replace

from spacy.tokens import Token

from ...core.edits import Edit
from ...core.tokens import ARTICLES, DETERMINERS
from ..words.casing import apply_case, like
from ..words.inflection import is_mass, is_seldom_counted, needs_determiner
from ..words.readings import Reading
from ..words.wordlists import PARTICLES, word_set
from .agreement import agree_determiners, agree_possessive, agree_verbs, delete, modifiers
from .pronouns import agree_pronouns, pronouns_for_new
from .slots import Slot, article_before
from .text import Text

_COUNTING = word_set("other several many few both various different")


def place(text: Text, slot: Slot, reading: Reading) -> list[Edit]:
    """The entity's own edit, then the repairs that it calls for."""
    if reading.kind == "noun" and _keeps_number(text, slot, reading):
        reading = replace(reading, keeps_number=True)
    words = reading.bare(text.tags[slot.head.i])
    repairs: list[Edit] = []
    if slot.keeps_noun:
        return [text.insertion(slot.span[0], words, "entity")]
    if reading.kind == "noun":
        words, repairs = _with_determiner(text, slot, reading, words)
        if text.kind(slot.head) == "noun":
            repairs += _noun_repairs(text, slot, reading, words)
    elif reading.kind == "verb":
        for particle in (word for word in slot.head.rights if word.dep_ == "prt" and word.i >= slot.span.end):
            # "turned it off" and "plug in" give "plugged it in".
            own = reading.after.strip() if reading.after.strip().lower() in PARTICLES else ""
            words = words.removesuffix(reading.after) if own else words
            start = particle.idx - (0 if own else len(particle.nbor(-1).whitespace_))
            repairs.append(Edit(start, particle.idx + len(particle), like(own, particle.text), "grammar"))
    return [text.edit(slot.span, apply_case(words, text.case_at(slot.span[0])), "entity"), *repairs]


def _keeps_number(text: Text, slot: Slot, reading: Reading) -> bool:
    if slot.head.dep_ == "compound" or not ARTICLES.isdisjoint(reading.before.lower().split()):
        return True
    # "The cookies" become "the ice cream", but "two coffees" become "two lemonades".
    is_counted = any(word.like_num or word.lower_ in _COUNTING for word in modifiers(text, slot))
    return is_seldom_counted(reading.head.lower()) and not is_counted


def _with_determiner(text: Text, slot: Slot, reading: Reading, words: str) -> tuple[str, list[Edit]]:
    """One determiner stays: the entity's, unless the text's is a negation, an owner's name or another noun's."""
    if slot.drops_article and (article := article_before(slot.span)) is not None:
        return words, [delete(article)]
    is_modifier = slot.head.dep_ in ("compound", "nmod", "amod")
    if not reading.determiner or is_modifier:
        return words, []
    before = modifiers(text, slot)
    if not before:
        follows_negation = slot.span.start > 0 and text.lower[slot.span.start - 1] == "no"
        return (words if follows_negation else reading.determiner + words), []
    first = before[0]
    if any(word.tag_ == "POS" for word in before) or first.lower_ == reading.determiner.strip().lower():
        return words, []
    if first.lower_ not in DETERMINERS and first.dep_ not in ("det", "nummod"):
        return words, [Edit(first.idx, first.idx, reading.determiner, "grammar")]
    if len(before) == 1 and text.is_free(first):
        return reading.determiner + words, [delete(first)]
    return words, [text.edit(first, like(reading.determiner.strip(), first.text))]


def _noun_repairs(text: Text, slot: Slot, reading: Reading, words: str) -> Iterator[Edit]:
    head = slot.head
    was_plural = text.tags[head.i] in ("NNS", "NNPS")
    plural = reading.is_plural or (was_plural and reading.takes_plural)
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
    yield from agree_pronouns(
        text, head, pronouns_for_new(reading.head.lower(), plural=plural, is_name=reading.is_name)
    )


def is_object(noun: Token) -> bool:
    """The parser often takes a bare noun straight after its verb for an adverb."""
    follows_verb = noun.head.pos_ == "VERB" and noun.head.i + 1 == noun.i and noun.dep_ != "npadvmod"
    return noun.dep_ in ("dobj", "pobj") or follows_verb


def _missing_article(text: Text, slot: Slot) -> Iterator[Edit]:
    """ "I need sunscreen" becomes "I need a coat". A text that leaves out its own articles is left so."""
    head, before = slot.head, modifiers(text, slot)
    has_determiner = any(word.dep_ in ("det", "poss", "nummod") for word in head.lefts if word.i < slot.span.start)
    is_telegraphic = needs_determiner(head.lower_) and not text.is_name(head) and slot.span[0].dep_ != "det"
    is_telegraphic = is_telegraphic or _opens_headline(text, head)
    first = before[0] if before else slot.span[0]
    if has_determiner or is_telegraphic or text.case_at(first) in ("title", "upper") or not text.is_free(first):
        return
    if head.dep_ in ("nsubj", "nsubjpass", "attr", "poss") or is_object(head):
        is_known = head.dep_.startswith("nsubj") or text.is_name(head) or head.head.lower_ == "of"
        yield Edit(first.idx, first.idx, "the " if is_known else "a ", "grammar")


def _opens_headline(text: Text, noun: Token) -> bool:
    """As in "Huge fire in jail kills 81": the present tense, with no article and no full stop."""
    if not noun.dep_.startswith("nsubj") or noun.head.tag_ != "VBZ" or noun.head.lemma_ == "be":
        return False
    sentence = noun.sent
    is_open = sentence[-1].text not in (".", "!", "?")
    return is_open and not text.is_lower and ARTICLES.isdisjoint(text.lower[sentence.start : sentence.end])
