"""The places in a text that an entity of each kind could take."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.tokens import ARTICLES, DETERMINERS
from ..words.lexicon import NEGATIONS, carries_sentiment
from ..words.readings import Kind, Reading
from ..words.wordlists import PARTICLES, PREPOSITIONS
from .text import MARKUP_TAG, Text

# A longer constituent is a clause of its own, or a wrong parse.
MAX_SLOT_TOKENS = 7
NAME_LABELS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART")


class Slot(NamedTuple):
    # What the entity replaces, and within it the words that every mention shares.
    span: Span
    core: Span
    head: Token
    # An adjective with none to replace goes before a noun, which stays.
    keeps_noun: bool = False
    drops_article: bool = False


def find_slots(text: Text, reading: Reading) -> Iterator[Slot]:
    for token in text.doc:
        if text.is_content(token) and not text.is_hyphenated(token):
            yield from (slot for slot in _slots_at(text, token, reading) if text.is_free(slot.span))


def any_word_slots(text: Text) -> list[Slot]:
    """The last resort, where no word is of the entity's kind."""
    return [single(token) for token in text.doc if text.is_content(token) and text.is_free(token)]


def single(token: Token) -> Slot:
    span = token.doc[token.i : token.i + 1]
    return Slot(span, span, token)


def _slots_at(text: Text, token: Token, reading: Reading) -> Iterator[Slot]:
    kind = text.kind(token)
    if kind == "noun" and reading.kind != "verb":
        core = _compound(text, token)
        is_modifier = token.dep_ == "compound" and token.head.i > token.i
        if reading.kind == "noun" and not (is_modifier and (reading.determiner or text.is_name(token))):
            yield from with_and_without_article(text, widen(text, core, token, reading), reading)
        elif reading.kind == "adjective" and not text.is_name(token) and token.dep_ != "npadvmod":
            yield single(token) if is_modifier else Slot(core, core, token, keeps_noun=True)
        elif reading.kind == "adverbial" and token.dep_ in ("npadvmod", "pobj"):
            top = token.head if token.dep_ == "pobj" else token
            phrase = text.doc[top.left_edge.i : token.i + 1]
            if 0 < len(phrase) <= MAX_SLOT_TOKENS and top.lower_ != "of":
                yield Slot(phrase, phrase, token)
    elif _is_kind(text, token, reading.kind):
        slot = widen(text, single(token).span, token, reading)
        yield slot
        following = text.doc[slot.span.end : slot.span.end + 1]
        if reading.kind == "verb" and not reading.after and any(word.dep_ == "prep" for word in following):
            # "went to" can become "visited".
            yield slot._replace(span=text.doc[slot.span.start : following.end])


def _is_kind(text: Text, token: Token, kind: Kind) -> bool:
    is_attributive = text.kind(token) == "verb" and token.dep_ in ("amod", "acomp")
    return kind == ("adjective" if is_attributive else text.kind(token))


def _compound(text: Text, head: Token) -> Span:
    """The noun with the nouns that form a compound with it, or the name that it ends."""
    start = head.i
    in_name = text.is_name(head) and head.ent_type_ in NAME_LABELS
    while start > max(0, head.i - MAX_SLOT_TOKENS):
        before = text.doc[start - 1]
        in_compound = before.dep_ == "compound" and start <= before.head.i <= head.i and text.is_content(before)
        unparsed_name = not text.is_parsed and text.is_name(head) and text.is_name(before)
        same_name = in_name and text.doc[start].ent_iob_ == "I" and before.lower_ not in ARTICLES
        if not (in_compound or unparsed_name or same_name) or not text.is_free(before) or text.is_hyphenated(before):
            break
        if carries_sentiment(before.lower_) and not text.is_name(before):
            break
        start -= 1
    return text.doc[start : head.i + 1]


def article_before(span: Span) -> Token | None:
    seen = [token for token in span.doc[max(0, span.start - MAX_SLOT_TOKENS) : span.start] if token.tag_ != MARKUP_TAG]
    return seen[-1] if seen and seen[-1].lower_ in ARTICLES else None


def with_and_without_article(text: Text, slot: Slot, reading: Reading) -> list[Slot]:
    """Some names take an article and some don't: "the Louvre", "Paris"."""
    is_bare_name = reading.kind == "noun" and reading.is_name and not reading.determiner
    article = article_before(slot.span) if is_bare_name and slot.head.dep_ != "compound" else None
    return [slot] if article is None or not text.is_free(article) else [slot, slot._replace(drops_article=True)]


def widen(text: Text, core: Span, head: Token, reading: Reading, *, keep_modifiers: bool = False) -> Slot:
    """Take in the words that the entity brings its own of: a determiner, a degree, a particle, an object."""
    doc, start, end = text.doc, core.start, core.end
    if reading.kind == "noun" and reading.determiner:
        if not keep_modifiers and (first := phrase_start(text, head, start)) < start:
            taken = doc[first:start]
            # "The waiter's pizza" and "a great pizza" keep the words between determiner and noun.
            if not any(carries_sentiment(word.lower_) or word.tag_ == "POS" for word in taken):
                start = first
    elif reading.kind == "adjective" and reading.before:
        while start and doc[start - 1].dep_ == "advmod" and start <= doc[start - 1].head.i <= head.i:
            if text.lower[start - 1] in NEGATIONS or doc[start - 1].tag_ == "WRB":
                break
            start -= 1
    elif reading.kind == "verb":
        end = max(end, _verb_phrase_end(head, reading))
    wide = doc[start:end]
    return Slot(wide if len(wide) <= len(core) + MAX_SLOT_TOKENS and text.is_free(wide) else core, core, head)


def phrase_start(text: Text, head: Token, start: int) -> int:
    """Where the noun phrase begins whose words from `start` on are known."""
    doc = text.doc
    for index in range(start - 1, max(-1, start - 1 - MAX_SLOT_TOKENS), -1):
        token = doc[index]
        if token.tag_ == MARKUP_TAG:
            continue
        if text.lower[index] in NEGATIONS or token.is_space or token.dep_ in ("predet", "nsubj", "prep", "mark"):
            break
        is_determiner = text.lower[index] in DETERMINERS
        modifies = index < token.head.i <= head.i or (start > token.head.i > index - 3 and token.tag_ == "POS")
        is_adjective = text.kind(token) == "adjective" and token.dep_ != "acomp"
        if not (is_adjective or (modifies if text.is_parsed else is_determiner)):
            break
        start = index
        if is_determiner:
            break
    while doc[start].is_punct and start < head.i:
        start += 1
    return start


def _verb_phrase_end(verb: Token, reading: Reading) -> int:
    end = verb.i + 1
    after = reading.after.lower().split()
    brings_object = bool(after) and after[-1] not in PREPOSITIONS
    for child in verb.rights:
        if child.left_edge.i != end:
            break
        if (
            child.dep_ == "prt"
            or (after and child.dep_ == "advmod" and child.lower_ in PARTICLES)
            or (child.dep_ == "prep" and after and not brings_object)
        ):
            end = child.i + 1
        elif brings_object and child.dep_ in ("dobj", "prep", "dative", "acomp", "xcomp"):
            if any(word.lower_ in NEGATIONS for word in verb.doc[end : child.right_edge.i + 1]):
                break
            end = child.right_edge.i + 1
            if child.dep_ != "dative":
                break
    return end
