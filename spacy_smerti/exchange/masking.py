"""Step two: mask the words that depended on the original entity."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy
from spacy.tokens import Span, Token

from ..edits import Offsets, Ranges
from ..english.lexicon import carries_sentiment
from ..english.text import Text, offsets
from ..results import is_word
from .request import Request
from .space import WordSpace

# How related a word must be to the original entity, at each mask rate. Unrelated words score about 0.25.
RATES = (0.2, 0.4, 0.6, 0.8)
THRESHOLDS = (0.40, 0.35, 0.30, 0.25)
# The published ones, raised by 0.1 for this encoder's scale, and the published step.
PAPER_THRESHOLDS = (0.5, 0.4, 0.3, 0.2)
PAPER_STEP = 0.05
# Added for a word that the parse ties to a mention, as in "ate a banana".
SYNTAX_BONUS = 0.1
# A word this far along the sentiment axis is praise or blame, whatever the word list says.
MAX_SLANT = 0.2


def mask(requests: Sequence[Request], space: WordSpace) -> None:
    maskable = [_maskable(request) for request in requests]
    space.prepare(
        [token.lower_ for tokens in maskable for token in tokens] + [original_words(request) for request in requests]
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
    edited = Ranges((edit.start, edit.end) for edit in request.exchange.edits)
    free = [
        token for token in text.doc if token.is_alpha and text.is_free(token) and not edited.overlaps(*offsets(token))
    ]
    if request.settings.preset == "paper":
        return free
    return [token for token in free if _is_rewritable(text, token)]


def _is_rewritable(text: Text, token: Token) -> bool:
    if not text.is_content(token) or text.kind(token) == "adverbial" or text.is_hyphenated(token):
        return False
    is_quantity = token.ent_type_ in ("DATE", "TIME", "MONEY", "QUANTITY", "PERCENT", "ORDINAL", "CARDINAL")
    is_name = text.is_name(token) or (not token.is_lower and text.case_at(token) == "as_given")
    return token.is_ascii and not (is_quantity or is_name or carries_sentiment(token.lower_))


def _threshold(request: Request, by_rate: Sequence[float]) -> float:
    given = request.settings.similarity_threshold
    return float(numpy.interp(request.settings.mask_rate, RATES, by_rate)) if given is None else given


def _dependent_words(request: Request, tokens: list[Token], space: WordSpace) -> list[Token]:
    vectors = space.vectors([token.lower_ for token in tokens])
    tied = {index for mention in request.exchange.mentions for index in _tied_to(mention)}
    scores = vectors @ space.vector(original_words(request)) + SYNTAX_BONUS * numpy.array([t.i in tied for t in tokens])
    is_neutral = abs(vectors @ space.sentiment_axis) < MAX_SLANT
    threshold = _threshold(request, THRESHOLDS)
    ranked = [index for index in numpy.argsort(-scores.round(4), kind="stable") if is_neutral[index]]
    return [tokens[index] for index in ranked if scores[index] > threshold][: _budget(request)]


def _tied_to(mention: Span) -> list[int]:
    root = mention.root
    governor = root.head.head if root.head.dep_ == "prep" else root.head
    dependents = [word for child in root.children for word in (child.children if child.dep_ == "prep" else [child])]
    described = [word for word in governor.children if word.dep_ in ("acomp", "attr", "nsubj", "dobj")]
    return [word.i for word in (governor, *dependents, *described)]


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
