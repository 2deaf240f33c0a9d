"""Pronouns that point back to a replaced noun follow its new number and gender."""

from collections.abc import Iterator

from spacy.tokens import Token

from ...core.edits import Edit
from .agreement import agree_verbs
from .casing import like
from .lexicon import look_up
from .text import Text
from .wordlists import FEMALE_NOUNS, MALE_NOUNS, PERSON_NOUNS

# Subject, object, possessive, standing possessive, reflexive.
_FORMS = {
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
_SUBJECTS = ("nsubj", "nsubjpass")
# How many tokens after a noun a pronoun is taken to mean it: missed pronouns against wrong ones.
REACH = 25
_WEATHER = frozenset(["rain", "snow", "sunny", "rainy", "cloudy", "windy", "foggy", "time", "take"])


def pronouns_for(noun: str, *, plural: bool, is_name: bool) -> tuple[str, ...]:
    """The pronouns that can stand for a noun; none for a name, which could be anyone or anything."""
    lemma = look_up(noun).tags.get("NN", noun)
    if plural:
        return ("they",)
    if lemma in PERSON_NOUNS:
        return ("she",) if lemma in FEMALE_NOUNS else ("he",) if lemma in MALE_NOUNS else ("he", "she")
    return () if is_name else ("it",)


def agree_pronouns(text: Text, noun: Token, new: tuple[str, ...]) -> Iterator[Edit]:
    old = _pronouns_of(text, noun)
    if not text.is_parsed or not new or old == new or noun.dep_ in ("compound", "npadvmod", "attr"):
        return
    for token in text.doc[noun.i + 1 : noun.i + 1 + REACH]:
        if text.kind(token) == "noun" and _takes_over(text, token, noun, old):
            return
        current = next((pronoun for pronoun in old if token.lower_ in _FORMS[pronoun]), None)
        if current is None or current in new or (current == "it" and _is_empty_it(token)):
            continue
        # A person of unknown gender is "they"; an animal or a thing may well keep "he" or "she".
        target = new[0] if len(new) == 1 else "they"
        if target == current or (target == "it" and current != "they" and noun.lower_ not in PERSON_NOUNS):
            continue
        yield text.edit(token, like(_FORMS[target][_role(token, current)], token.text))
        if token.dep_ in _SUBJECTS and "they" in (current, target):
            yield from agree_verbs(text, token, plural=target == "they")


def _pronouns_of(text: Text, noun: Token) -> tuple[str, ...]:
    if noun.ent_type_ == "PERSON" and text.is_name(noun):
        return ("he", "she")
    return pronouns_for(noun.lower_, plural=text.tags[noun.i] in ("NNS", "NNPS"), is_name=False)


def _takes_over(text: Text, other: Token, noun: Token, pronouns: tuple[str, ...]) -> bool:
    """Whether later pronouns more likely mean `other`: it fits them, and is at least as prominent."""

    def prominence(token: Token) -> int:
        return {"nsubj": 3, "nsubjpass": 3, "ROOT": 3, "dobj": 2, "poss": 2, "pobj": 1}.get(token.dep_, 0)

    return not set(pronouns).isdisjoint(_pronouns_of(text, other)) and prominence(other) >= max(1, prominence(noun))


def _is_empty_it(token: Token) -> bool:
    """The "it" of "it rained" and "it is hard to say" stands for nothing."""
    if token.dep_ not in _SUBJECTS:
        return False
    predicate = [token.head, *(word for word in token.head.rights if word.dep_ in ("acomp", "attr"))]
    has_clause = len(predicate) > 1 and any(word.dep_ in ("xcomp", "ccomp") for word in token.head.rights)
    return has_clause or any(
        not _WEATHER.isdisjoint(look_up(word.lower_).lemmas)
        for word in (*predicate, *token.doc[token.i + 1 : token.i + 3])
    )


def _role(token: Token, pronoun: str) -> int:
    if token.dep_ == "poss" or (token.tag_ == "PRP$" and token.dep_ not in ("dobj", "pobj", "attr")):
        return 2
    if token.lower_ == "it":
        return 0 if token.dep_ in _SUBJECTS else 1
    return 3 if token.lower_ == "his" else _FORMS[pronoun].index(token.lower_)
