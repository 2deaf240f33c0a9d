"""Repairs around a noun whose number has changed: its determiner, its verbs and its possessive."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from ...core.edits import Edit
from ..words.casing import like
from ..words.inflection import inflect
from ..words.lexicon import look_up
from .slots import Slot, phrase_start
from .text import Text
from .verb_forms import has_negative_ending, stands_for_has

_PLURAL_DETERMINERS = {
    "this": "these",
    "that": "those",
    "another": "other",
    "each": "all",
    "every": "all",
    "much": "many",
    "one": "some",
}
_SINGULAR_DETERMINERS = {"these": "this", "those": "that"}
_MASS_DETERMINERS = {"many": "much", "few": "little", "fewer": "less", "several": "some", "another": "more"}
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}
_SINGULAR_VERBS = {plural: singular for singular, plural in _PLURAL_VERBS.items()}
_FIRST_PERSON = {"are": "am", "were": "was"}
_SUBJECTS = ("nsubj", "nsubjpass")


def modifiers(text: Text, slot: Slot) -> list[Token]:
    """The words of the noun phrase that stand before the slot."""
    if slot.span[0].dep_ in ("det", "poss") and len(slot.span) > 1:
        return []
    return list(text.doc[phrase_start(text, slot.head, slot.span.start) : slot.span.start])


def agree_determiners(text: Text, slot: Slot, *, plural: bool, mass: bool) -> Iterator[Edit]:
    table = _PLURAL_DETERMINERS if plural else _SINGULAR_DETERMINERS | (_MASS_DETERMINERS if mass else {})
    words = modifiers(text, slot)
    if any(word.tag_ == "POS" for word in words):
        return
    for word in words:
        if word.lower_ in ("a", "an") and (plural or mass) and word.nbor().lower_ not in ("few", "little", "lot"):
            yield delete(word)
        elif word.lower_ in table and not (word.lower_ == "one" and word.i != words[0].i):
            yield text.edit(word, like(table[word.lower_], word.text))


def delete(token: Token) -> Edit:
    return Edit(token.idx, token.idx + len(token.text_with_ws), "", "grammar")


def agree_verbs(
    text: Text, subject: Token, *, plural: bool, last: Token | None = None, is_first: bool = False
) -> Iterator[Edit]:
    """`last` is the subject's last word, where that is not its head. "I" is `plural` and `is_first`."""
    for verb in _finite_verbs(text, subject, last or subject):
        after_pronoun = bool(verb.i) and (subject.pos_ == "PRON" or verb.nbor(-1).lower_ == "there")
        form = _verb_form(verb, plural, after_pronoun=after_pronoun) or verb.lower_
        form = re.sub("(?<=['’])re$", "m", _FIRST_PERSON.get(form, form)) if is_first else form
        if form == "am" and has_negative_ending(text, verb):
            yield text.edit(text.doc[verb.i : verb.i + 2], like("am not", verb.text))
        elif form != verb.lower_:
            yield text.edit(verb, form.upper() if verb.is_upper else like(form, verb.text))


def _finite_verbs(text: Text, subject: Token, last: Token) -> Iterator[Token]:
    if not text.is_parsed:
        following = text.doc[last.i + 1 : last.i + 2]
        yield from (word for word in following if word.lower_ in _PLURAL_VERBS or word.lower_ in _SINGULAR_VERBS)
        return
    clauses = [
        clause
        for clause in subject.children
        if clause.dep_ == "relcl"
        and any(word.dep_ in _SUBJECTS and word.lower_ in ("that", "which", "who") for word in clause.lefts)
    ]
    after_there = subject.dep_ == "attr" and any(word.dep_ == "expl" for word in subject.head.children)
    # "He or she" is one subject.
    is_alone = all(word.pos_ == "PRON" and subject.i < word.i <= last.i for word in subject.conjuncts)
    if after_there or (subject.dep_ in _SUBJECTS and is_alone):
        clauses.append(subject.head)
    for clause in clauses:
        sharing = [
            other
            for other in clause.conjuncts
            if other.i > clause.i
            and not any(word.dep_ in (*_SUBJECTS, "expl") for word in text.doc[other.left_edge.i : other.i])
        ]
        for verb in (clause, *sharing):
            yield next((word for word in verb.lefts if word.dep_ in ("aux", "auxpass")), verb)


def _verb_form(verb: Token, plural: bool, *, after_pronoun: bool) -> str | None:
    lower = verb.lower_
    if lower.lstrip("'’") in ("am", "m"):
        return lower.replace("am", "are" if plural else "is").replace("m", "re" if plural else "s")
    if lower[0] in "'’":
        has = stands_for_has(verb)
        if not plural:
            return f"{lower[0]}s" if lower[1:] in ("re", "ve") else None
        if lower[1:] != "s":
            return None
        if after_pronoun and verb.nbor(-1).lower_ != "there":
            return lower[0] + ("ve" if has else "re")
        return " have" if has else " are"
    if lower in _PLURAL_VERBS or lower in _SINGULAR_VERBS:
        is_finite = verb.tag_ != "VB"
        return (_PLURAL_VERBS if plural else _SINGULAR_VERBS).get(lower) if is_finite else None
    if plural:
        return look_up(lower).tags.get("VBZ") if verb.tag_ == "VBZ" or (after_pronoun and verb.tag_ == "NNS") else None
    return inflect(lower, "VBZ") if verb.tag_ == "VBP" and "VB" in look_up(lower).tags else None


def agree_possessive(text: Text, slot: Slot, new_words: str, *, plural: bool) -> Iterator[Edit]:
    for mark in text.doc[slot.span.end : slot.span.end + 1]:
        is_possessive = mark.tag_ == "POS" if text.is_tagged else mark.lower_ in ("'s", "’s")
        if is_possessive and new_words.lower().endswith(("'s", "’s")):
            yield text.edit(mark, "")
        elif is_possessive and mark.text[0] in "'’":
            s = "" if plural and new_words.lower().endswith("s") else "S" if text.case_at(slot.head) == "upper" else "s"
            if len(mark) != 1 + len(s):
                yield text.edit(mark, mark.text[0] + s)
