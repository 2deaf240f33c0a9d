"""Further places to mask, for a sentence whose markers were not enough."""

from collections.abc import Iterator, Mapping
from itertools import islice

from spacy.tokens import Token

from ...core.edits import Offsets
from ...core.tokens import offsets
from ...lang.en.cues import is_negator
from ...lang.en.text import QUANTITY_LABELS
from ...lang.en.wordlists import word_set
from .changes import Sentence
from .masking import Site, is_name, is_topic

# A noun or verb that leans this far may be replaced once the markers were not enough.
OPENED = 0.6
# The longest phrase that one fill replaces, in tokens.
LONGEST_PHRASE = 8
# What a place's share of the classifier's attention is worth, against a nat of lean.
SALIENCE = 12.0
_PREDICATES = ("acomp", "attr", "oprd", "dobj", "xcomp", "advmod", "prep", "advcl", "ccomp")
_LINKING_VERBS = word_set("be seem look taste smell feel sound get become stay remain appear")


def salient_tokens(sentence: Sentence, saliences: Mapping[Offsets, float]) -> list[Token]:
    """The words that the classifier's verdict and the markers rest on most, in that order."""
    cues = [cue for cue in sentence.cues if "_" not in cue.words]
    leans = {token.idx: sentence.leans.of(cue.feature) for cue in cues for token in sentence.tokens(cue) or ()}
    scores = {}
    for token in sentence.span:
        start, end = offsets(token)
        if token.is_alpha and token.idx in leans and sentence.text.is_free(token):
            share = sum(value for (left, right), value in saliences.items() if left < end and start < right)
            bonus = 1.0 if sentence.text.kind(token) in ("adjective", "adverbial") else 0.0
            scores[token] = round(SALIENCE * share - leans[start] + bonus, 2)
    return sorted(scores, key=lambda token: -scores[token])


def open_sites(sentence: Sentence, token: Token, *, any_verb: bool) -> Iterator[Site]:
    """The ways to mask a word that has no known counterpart: alone, with its phrase, or by a new word before it."""
    text, doc = sentence.text, token.doc
    kind, word = text.kind(token), doc[token.i : token.i + 1]
    if token.lower_ == "no" and token.dep_ == "det":
        yield Site(word, "JJ")
    if is_name(sentence, word) or is_negator(token.lower_):
        return
    is_degree = token.lower_ in ("too", "barely", "so") and token.head.i == token.i + 1
    # Nouns and verbs are the content, unless they are markers themselves.
    is_marker = sentence.leans.of(token.lower_) < -OPENED and not is_topic(sentence, token)
    is_free_kind = kind in ("adjective", "adverbial") or (any_verb and kind == "verb")
    is_open = is_degree or (text.is_content(token) and (is_marker or is_free_kind))
    if is_open and token.ent_type_ not in QUANTITY_LABELS and not text.is_hyphenated(token):
        yield Site(word, text.tags[token.i])
    if kind == "noun":
        first = token.left_edge if token.dep_ != "compound" else token
        first = next((t for t in doc[first.i : token.i + 1] if t.dep_ in ("amod", "compound") or t == token), token)
        is_bare = first.dep_ != "amod" and not (first.i and text.kind(first.nbor(-1)) in ("adjective", "noun"))
        if first.i >= sentence.span.start and is_bare and (not first.i or first.nbor(-1).whitespace_):
            yield Site(doc[first.i : first.i], "JJ")
    for head in islice((token, *token.ancestors), 3):
        phrase = doc[head.left_edge.i : head.right_edge.i + 1]
        is_inside = sentence.span.start <= phrase.start and phrase.end <= sentence.span.end
        is_predicate = head.dep_ in _PREDICATES and not _LINKING_VERBS.isdisjoint(text.lemmas(head.head))
        # What stands between the verb and the phrase, such as an adjective, would clash with the fill.
        is_next = all(word.dep_ in ("neg", "advmod") for word in doc[head.head.i + 1 : phrase.start])
        if is_predicate and is_inside and is_next and head.i > head.head.i and 1 < len(phrase) <= LONGEST_PHRASE:
            is_plain = all(word.is_alpha for word in phrase) and not is_name(sentence, phrase)
            if is_plain and text.is_free(phrase) and phrase[0].nbor(-1).whitespace_:
                yield Site(phrase, "JJ")
            return
