"""Whether a swap changes who someone is: a name, a gender, a nationality, a religion or an ethnicity."""

from spacy.tokens import Span, Token

from ...core.candidates import Candidate
from ...core.swaps import Swap
from ...core.tokens import span_at
from ...english.grammar.rewritable import is_proper
from ...english.grammar.text import Text
from ...english.words.countries import country_named, country_of_people
from ...english.words.lexicon import look_up
from ...english.words.people import gender_of, is_group, is_neutral, is_person, nouns, singular
from .aliases import is_someone
from .coreference import shared_subject_of
from .pronoun_swaps import family_of

_ORIGINS = frozenset(["from", "of", "born", "grew", "raised"])


def is_personal(text: Text, candidate: Candidate) -> bool:
    """In doubt it is: a text that is adapted too little does less harm."""
    return any(_is_personal(text, span, swap) for span, swap in _sites(text, candidate))


def swaps_name(text: Text, candidate: Candidate) -> bool:
    return any(is_proper(text, span[-1]) and not swap.new.islower() for span, swap in _sites(text, candidate))


def is_thing(text: Text, words: Span) -> bool:
    """Whether words name no person, action or quality."""
    return not any(
        is_person(word.text)
        or word.ent_type_ == "PERSON"
        or not (is_proper(text, word) or text.kind(word) == "noun" or word.pos_ == "ADP")
        for word in words
    )


def _sites(text: Text, candidate: Candidate) -> list[tuple[Span, Swap]]:
    """With no mention, an adjective went before the noun `original`."""
    fallback = [candidate.original] if candidate.original else []
    return [(span_at(text.doc, where), swap) for swap in candidate.swaps for where in swap.mentions or fallback]


def _is_personal(text: Text, span: Span, swap: Swap) -> bool:
    old, root = span.text, span.root
    new = swap.new.lower() if _are_headline_words(text, span, swap.new) else swap.new
    if swap.pronouns or family_of(old) or old.lower() in ("it", "its") or is_someone(text, span, new):
        return True
    was, now = singular(root.text), singular(new.split()[-1])
    if gender_of(now) or (gender_of(was) and (is_neutral(now) or root.dep_ == "amod")):
        return is_person(was) or not swap.mentions or root.dep_ == "amod"
    described = said_of(root) if swap.mentions else root
    if country_named(old) and country_named(new):
        return is_person(described.text) or not _ORIGINS.isdisjoint((root.head.lower_, root.head.head.lower_))
    groups = [words for words in (old, new) if is_group(words) or country_of_people(words)]
    if len(groups) > 1 or root.ent_type_ == "NORP" or any(not words.islower() for words in groups):
        is_place = described == root and root.ent_type_ in ("GPE", "LOC") and len(groups) < 2
        return not (is_place or singular(described.text) in nouns("thing"))
    # No list has every group, so any capitalised word that is said of people is taken for one.
    if (not new.islower() or is_proper(text, root)) and described != root:
        return singular(described.text) not in nouns("thing")
    return is_person(described.text) and (bool(groups) or not new.islower())


def _are_headline_words(text: Text, span: Span, new: str) -> bool:
    """Whether both are common nouns, which have capitals only because every word there has."""
    is_common = text.tags[span[-1].i] in ("NN", "NNS") and span[-1].ent_type_ != "PERSON"
    is_listed = all(not look_up(word).tags.keys().isdisjoint(["NN", "NNS"]) for word in new.lower().split())
    return is_common and is_listed and text.case_at(span[-1]) == "title" and not is_group(new)


def said_of(word: Token) -> Token:
    """The noun that an adjective is said of."""
    if word.dep_ in ("acomp", "attr"):
        subject = shared_subject_of(word.head)
        return word if subject is None else subject
    while word.dep_ in ("amod", "compound", "nmod"):
        word = word.head
    return word
