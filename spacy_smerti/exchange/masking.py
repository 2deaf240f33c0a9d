"""Step two: mask the words that depended on the original entity."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy
from spacy.tokens import Span, Token

from ..edits import Offsets, Ranges
from ..english.inflection import inflect
from ..english.lexicon import NEGATIONS, carries_sentiment, look_up
from ..english.phrases import likeliest_kind
from ..english.text import QUANTITY_LABELS, Text, offsets
from ..results import is_word
from .request import Request
from .space import WordSpace

# How related a noun must be to the original entity, at each mask rate; unrelated words score about 0. The further
# the new entity is from the old, the more of the text has to change with it.
RATES = (0.2, 0.4, 0.6, 0.8)
NEAR_THRESHOLDS = (0.25, 0.2, 0.12, 0.05)
FAR_THRESHOLDS = (0.1, 0.03, -0.12, -0.25)
# The similarities of the two entities at which those apply.
FAR, NEAR = 0.15, 0.35
# The share of that distance that counts for a verb or an adjective, which leaves the text about the same things.
PREDICATE_REACH = 0.7
# How much closer to the old entity than to the new a word must be, and how much of that a far entity waives.
MIN_PREFERENCE = 0.06
PREFERENCE_WAIVED = 0.35
# Verbs and adjectives carry what the text says, so they need this much more.
PREDICATE_MARGIN = 0.05
# The published thresholds, lowered by 0.1 for this encoder's scale, and the published step.
PAPER_THRESHOLDS = (0.3, 0.2, 0.1, 0.0)
PAPER_STEP = 0.05
# Added for a word that the parse ties to a mention, as in "ate a banana".
SYNTAX_BONUS = 0.25
# A word this far along the sentiment axis is praise or blame, whatever the word list says.
MAX_SLANT = 0.15


def mask(requests: Sequence[Request], space: WordSpace) -> None:
    maskable = [_maskable(request) for request in requests]
    space.prepare(
        [token.lower_ for tokens in maskable for token in tokens]
        + [original_words(request) for request in requests]
        + [request.entity.lower() for request in requests]
    )
    for request, tokens in zip(requests, maskable, strict=True):
        choose_words = _paper_words if request.settings.preset == "paper" else _dependent_words
        chosen = choose_words(request, tokens, space) if tokens else []
        request.exchange = replace(request.exchange, gaps=_merged(request, chosen))


def original_words(request: Request) -> str:
    """The original entity without its function words, to compare others with."""
    span = request.exchange.original
    words = [] if span is None else [token.lower_ for token in span if request.text.is_content(token)]
    return " ".join(words) or ("" if span is None else span.text.lower())


def _budget(request: Request) -> int:
    """Words are counted between spaces, so that "it's" is one."""
    exchange = request.exchange
    words = sum(map(is_word, request.text.string.split()))
    mentioned = sum(sum(map(is_word, mention.text.split())) for mention in exchange.mentions)
    return math.floor(request.settings.mask_rate * max(0, words - mentioned) + 1e-9)


def _maskable(request: Request) -> list[Token]:
    text = request.text
    if not _budget(request):
        return []
    edits = request.exchange.edits
    edited = Ranges(
        edit[:2]
        for edit in edits
        if edit.kind == "entity" or edit.text.lower() != text.string[edit.start : edit.end].lower()
    )
    free = [
        token for token in text.doc if token.is_alpha and text.is_free(token) and not edited.overlaps(*offsets(token))
    ]
    if request.settings.preset == "paper":
        return free
    return [token for token in free if _is_rewritable(text, token)]


def _is_rewritable(text: Text, token: Token) -> bool:
    if not text.is_content(token) or text.kind(token) == "adverbial" or text.is_hyphenated(token):
        return False
    is_quantity = token.ent_type_ in QUANTITY_LABELS
    is_name = text.is_name(token) or (not token.is_lower and text.case_at(token) == "as_given")
    # "Doesn't work" and "can't wait" owe their sentiment to the verb.
    is_negated = text.kind(token) != "noun" and not NEGATIONS.isdisjoint(text.lower[max(0, token.i - 2) : token.i])
    return token.is_ascii and not (is_quantity or is_name or is_negated or carries_sentiment(token.lower_))


def _threshold(request: Request, by_rate: Sequence[float]) -> float:
    given = request.settings.similarity_threshold
    return float(numpy.interp(request.settings.mask_rate, RATES, by_rate)) if given is None else given


def distance(request: Request, space: WordSpace) -> float:
    """How far the text's topic moves: 0 from "book" to "magazine", 1 from "book" to "pizza"."""
    old, new = original_words(request) or request.entity.lower(), request.entity.lower()
    similarity = float(space.vector(old) @ space.vector(new))
    # Plurals bring out the noun in a word such as "train".
    plurals = [inflect(word, "NNS") for word in (old, new) if "NN" in look_up(word).tags]
    if len(plurals) == 2 and all(plural in space.known for plural in plurals):
        similarity = max(similarity, float(space.known[plurals[0]] @ space.known[plurals[1]]))
    return float(numpy.interp(similarity, (FAR, NEAR), (1, 0)))


def _dependent_words(request: Request, tokens: list[Token], space: WordSpace) -> list[Token]:
    vectors = space.vectors([token.lower_ for token in tokens])
    to_old, to_new = vectors @ space.vector(original_words(request)), vectors @ space.vector(request.entity.lower())
    original, mentions = request.exchange.original, request.exchange.mentions
    # With no mention, an adjective went before the noun `original`.
    tied = {index for mention in mentions for index in _tied_to(mention)} if mentions else {t.i for t in original or ()}
    moved = distance(request, space)
    scores = to_old + moved * SYNTAX_BONUS * numpy.array([token.i in tied for token in tokens])
    scores -= PREDICATE_MARGIN * numpy.array([request.text.kind(token) != "noun" for token in tokens])
    near, far = _threshold(request, NEAR_THRESHOLDS), _threshold(request, FAR_THRESHOLDS)
    reach = moved * (1.0 if likeliest_kind(request.entity) == "noun" else PREDICATE_REACH)
    is_dependent = scores > near + reach * (far - near)
    if request.settings.similarity_threshold is None:
        # A word that suits the new entity as well as the old has no need to change.
        is_dependent &= to_old - to_new > MIN_PREFERENCE - moved * PREFERENCE_WAIVED
    is_dependent &= abs(vectors @ space.sentiment_axis) < MAX_SLANT
    ranked = numpy.argsort(-scores.round(4), kind="stable")
    return [tokens[index] for index in ranked if is_dependent[index]][: _budget(request)]


def _tied_to(mention: Span) -> list[int]:
    """The words that a mention describes or governs, and those that describe or govern it."""
    root = mention.root
    dependents = [word for child in root.children for word in (child.children if child.dep_ == "prep" else [child])]
    described = {"nsubj": ("acomp", "attr"), "acomp": ("nsubj",), "attr": ("nsubj",)}.get(root.dep_, ())
    return [word.i for word in (root.head, *dependents, *(w for w in root.head.children if w.dep_ in described))]


def _paper_words(request: Request, tokens: list[Token], space: WordSpace) -> list[Token]:
    scores = space.vectors([token.lower_ for token in tokens]) @ space.vector(original_words(request))
    threshold, budget = _threshold(request, PAPER_THRESHOLDS), _budget(request)
    while (scores > threshold).sum() > budget:
        threshold += PAPER_STEP
    return [token for token, score in zip(tokens, scores, strict=True) if score > threshold]


def _merged(request: Request, tokens: list[Token]) -> list[Offsets]:
    """The paper merges any masks that touch; we merge the words of a compound noun."""
    gaps: list[Offsets] = []
    previous = None
    for token in sorted(tokens):
        touches = previous is not None and previous.i + 1 == token.i and previous.whitespace_
        if previous is not None and touches and (request.settings.preset == "paper" or _is_compound(previous, token)):
            gaps[-1] = (gaps[-1][0], offsets(token)[1])
        else:
            gaps.append(offsets(token))
        previous = token
    return gaps


def _is_compound(first: Token, second: Token) -> bool:
    return first.dep_ == "compound" and first.head == second
