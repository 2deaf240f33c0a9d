"""Swaps with a pronoun on one side and a name on the other, where each place takes its own form."""

from spacy.tokens import Span, Token

from ...core.edits import Edit
from ...core.swaps import Swap
from ...core.tokens import POSSESSIVE_ENDINGS
from ...english.grammar.agreement import agree_verbs
from ...english.grammar.pronouns import (
    FAMILY,
    FORMS,
    OBJECT,
    POSSESSIVE,
    REFLEXIVE,
    STANDING,
    SUBJECT,
    SUBJECTS,
    agree_with,
    family_at,
    pair_at,
    role_of,
    turned,
    written,
)
from ...english.grammar.slots import phrase_start
from ...english.grammar.text import Text
from ...english.words.casing import apply_case
from ...english.words.readings import read_entity

_PAIRS = {(his, hers) for his, hers in zip(FORMS["he"], FORMS["she"], strict=True)}


def family_of(words: str) -> str | None:
    """Of a person's pronoun as a user types it. "He or she" is a family of its own."""
    parts = words.lower().replace("/", " or ").split()
    if parts[1:2] == ["or"] and not _PAIRS.isdisjoint([tuple(parts[::2]), tuple(parts[::-2])]):
        return "he or she"
    family = FAMILY.get(words.lower())
    return None if family == "it" or words in ("US", "mine") else family


def pronouns_named(text: Text, swap: Swap) -> list[Span]:
    """Every form of the swap's old pronoun."""
    family, doc = family_of(swap.old), text.doc
    if family == "he or she":
        return [pair for token in doc if (pair := pair_at(text, token)) and pair[0] == token and text.is_free(pair)]
    return [doc[token.i : token.i + 1] for token in doc if family_at(token) == family and text.is_free(token)]


def name_for_pronoun(text: Text, swap: Swap, words: Span) -> list[Edit]:
    """The form that the user typed becomes the name. So do the others, unless a pronoun is known to suit it."""
    token, is_plural = words[0], read_entity(swap.new)[0].is_plural
    own, role = FAMILY[token.lower_], role_of(text, token)
    suiting = swap.pronouns or ("they" if is_plural else own if own in ("he", "she") else None)
    if role == REFLEXIVE or (suiting and words.text.lower() != swap.old.lower()):
        return turned(text, token, suiting or "they", words if len(words) > 1 else None)
    ending = ("'" if is_plural and swap.new.endswith("s") else "'s") * (role in (POSSESSIVE, STANDING))
    is_opening = text.starts_sentence(token) and not token.is_lower
    edits = [text.edit(words, apply_case(swap.new + ending, "sentence" if is_opening else "as_given"), "entity")]
    return [*edits, *(agree_verbs(text, words.root, plural=is_plural, last=words[-1]) if role == SUBJECT else ())]


def pronoun_for_name(text: Text, name: Span, family: str) -> list[Edit]:
    """It takes the place of the name's title, article and "'s" too."""
    head = name.root
    ending = [word for word in text.doc[name.end : name.end + 1] if _is_possessive(word)]
    words = text.doc[phrase_start(text, head, name.start) : name.end + len(ending)]
    role = SUBJECT if (head.head if head.dep_ == "conj" else head).dep_ in SUBJECTS else OBJECT
    role = (POSSESSIVE if head.dep_ == "poss" else STANDING) if ending else role
    edit = text.edit(words, written(text, FORMS[family][role], words[0]), "entity")
    return [edit, *(agree_with(text, name, family) if role == SUBJECT else ())]


def _is_possessive(word: Token) -> bool:
    return word.lower_ in POSSESSIVE_ENDINGS and word.tag_ == "POS"
