"""The places where a sentence can be given another attribute, and the grammar of writing there."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.edits import Edit, Offsets
from ..words.casing import apply_case, like
from ..words.lexicon import is_offensive, look_up
from ..words.readings import suits_tag
from ..words.wordlists import word_set
from .cues import is_negator
from .text import QUANTITY_LABELS, Text

# The longest phrase that one fill replaces, in tokens.
LONGEST_PHRASE = 8
_PREDICATES = ("acomp", "attr", "oprd", "dobj", "xcomp", "advmod", "prep", "advcl", "ccomp")
_LINKING_VERBS = word_set("be seem look taste smell feel sound get become stay remain appear")
# After a flip to praise these would spoil it: "too generous".
_EXCESS = ("too", "overly")
_TAKE_WITH = ("happy", "pleased", "satisfied", "impressed")
_EMPTY_ADVERBS = word_set("pretty like happily gladly proudly luckily thankfully fortunately sadly unfortunately")
NEGATOR, CONTRAST, TENSE_MARKERS = "not", "but", ("was", "is", "will")


class Site(NamedTuple):
    """Words to mask. An empty span is the place before the token at its start."""

    span: Span
    # The Penn tag that a guess must be able to carry.
    tag: str
    # What is known to fit there: opposites, and other tenses of the word. Likeliest first.
    offers: tuple[str, ...] = ()
    # Whether to change it without asking the classifier.
    is_plain: bool = False
    # Where the words are, if they are only part of a token, as in "<b>great</b>".
    within: Offsets | None = None

    @property
    def offsets(self) -> Offsets:
        if self.within:
            return self.within
        start = self.span.doc[self.span.start].idx
        return start, self.span.end_char if len(self.span) else start

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")


def open_sites(text: Text, sentence: Span, token: Token, *, is_marker: bool, any_verb: bool) -> Iterator[Site]:
    """The ways to mask a word that has no known counterpart: alone, with its phrase, or by a new word before it."""
    doc = token.doc
    kind, word = text.kind(token), doc[token.i : token.i + 1]
    if token.lower_ == "no" and token.dep_ == "det":
        yield Site(word, "JJ")
    if is_negator(token.lower_):
        return
    is_degree = token.lower_ in ("too", "barely", "so") and token.head.i == token.i + 1
    # Nouns and verbs are the content, unless they are markers themselves.
    is_free_kind = kind in ("adjective", "adverbial") or (any_verb and kind == "verb")
    is_open = is_degree or (text.is_content(token) and (is_marker or is_free_kind))
    if is_open and token.ent_type_ not in QUANTITY_LABELS and not text.is_hyphenated(token):
        yield Site(word, text.tags[token.i])
    if kind == "noun":
        first = token.left_edge if token.dep_ != "compound" else token
        first = next((t for t in doc[first.i : token.i + 1] if t.dep_ in ("amod", "compound") or t == token), token)
        is_bare = first.dep_ != "amod" and not (first.i and text.kind(first.nbor(-1)) in ("adjective", "noun"))
        if first.i >= sentence.start and is_bare and (not first.i or first.nbor(-1).whitespace_):
            yield Site(doc[first.i : first.i], "JJ")
    for head in islice((token, *token.ancestors), 3):
        phrase = doc[head.left_edge.i : head.right_edge.i + 1]
        is_inside = sentence.start <= phrase.start and phrase.end <= sentence.end
        is_predicate = head.dep_ in _PREDICATES and not _LINKING_VERBS.isdisjoint(text.lemmas(head.head))
        # What stands between the verb and the phrase, such as an adjective, would clash with the fill.
        is_next = all(word.dep_ in ("neg", "advmod") for word in doc[head.head.i + 1 : phrase.start])
        if is_predicate and is_inside and is_next and head.i > head.head.i and 1 < len(phrase) <= LONGEST_PHRASE:
            if all(word.is_alpha for word in phrase) and text.is_free(phrase) and phrase[0].nbor(-1).whitespace_:
                yield Site(phrase, "JJ")
            return


def suits_site(word: str, site: Site) -> bool:
    if is_offensive(word) or is_negator(word):
        return False
    if site.tag == "RB":
        # "Happily" fits anywhere, and flips nothing.
        return "RB" in look_up(word).tags and word not in _EMPTY_ADVERBS
    return suits_tag(word, site.tag)


def fill_site(text: Text, sentence: Span, site: Site, words: str, *, is_praise: bool) -> Iterator[Edit]:
    start, end = site.offsets
    first = text.doc[site.span.start]
    case = text.case_at(first)
    if site.within:
        yield Edit(start, end, like(words, text.string[start:end]), "fill")
        return
    if start == end:
        yield text.insertion(first, words)
        return
    before = text.lower[max(sentence.start, first.i - 2) : first.i]
    if before and before[-1] in _EXCESS and is_praise:
        excess = text.doc[first.i - 1 - (before[0] in ("way", "far", "much", "all")) : first.i]
        yield text.edit(excess, apply_case("very", text.case_at(excess[0])))
    # A clitic that becomes a word needs a space: "it's", "it was".
    space = " " * (first.text[0] in "'’" and text.string[start - 1 : start].isalnum())
    yield Edit(start, end, space + apply_case(words, case), "fill")
    for following in text.doc[site.span.end : min(site.span.end + 1, sentence.end)]:
        if words in _TAKE_WITH and following.lower_ in ("in", "at") and following.head == site.span.root:
            yield text.edit(following, like("with", following.text))


def clause_end(sentence: Span, offset: int) -> int:
    """The comma or conjunction after which the next subject or finite verb comes."""
    joint = None
    for token in (token for token in sentence if token.idx > offset):
        if token.tag_ in ("CC", ",", ":"):
            joint = token.idx
        elif joint is not None and (token.dep_.startswith("nsubj") or token.tag_ in ("VBD", "VBZ", "VBP", "MD")):
            return joint
    return sentence.end_char


def is_clause_negated(word: Token) -> bool:
    clause = word.head if word.pos_ != "VERB" else word
    return any(is_negator(child.lower_) for head in (clause, clause.head) for child in head.lefts)


def is_bare_predicate(word: Token) -> bool:
    return word.dep_ == "acomp" and not word.n_lefts


def is_lone_modifier(word: Token) -> bool:
    is_alone = word.dep_ in ("amod", "advmod") and word.left_edge == word.right_edge and word.head.i > word.i
    return is_alone and word.tag_ in ("JJ", "RB") and word.nbor().is_alpha


def without_contrast(text: Text, contrast: Token) -> Edit:
    return text.edit(contrast, like("and", contrast.text))
