"""Which words may become gaps, how many of them, and the gaps that some words make."""

import math
from collections.abc import Callable, Sequence

import numpy
from spacy.tokens import Span, Token

from ...core.candidates import Candidate, Request
from ...core.edits import Offsets, Ranges
from ...core.tokens import is_word, offsets, span_at
from ...english.grammar.text import Text
from ...models.space import WordSpace

# The rates that the paper gives a threshold for.
RATES = (0.2, 0.4, 0.6, 0.8)


def original_span(request: Request[Text]) -> Span | None:
    return None if request.so_far.original is None else span_at(request.text.doc, request.so_far.original)


def mention_spans(request: Request[Text]) -> list[Span]:
    return [span_at(request.text.doc, mention) for mention in request.so_far.all_mentions]


def prepare_words(space: WordSpace, requests: Sequence[Request[Text]], tokens: Sequence[Sequence[Token]]) -> None:
    entities = [words for request in requests for words in (original_words(request), request.goal.lower())]
    space.prepare([token.lower_ for group in tokens for token in group] + entities)


def original_words(request: Request[Text]) -> str:
    """The original entity without its function words, to compare others with."""
    span = original_span(request)
    words = [] if span is None else [token.lower_ for token in span if request.text.is_content(token)]
    return " ".join(words) or ("" if span is None else span.text.lower())


def budget(request: Request[Text]) -> int:
    """Words are counted between spaces, so that "it's" is one."""
    words = sum(map(is_word, request.text.string.split()))
    mentioned = sum(sum(map(is_word, mention.text.split())) for mention in mention_spans(request))
    return math.floor(request.settings.mask_rate * max(0, words - mentioned) + 1e-9)


def free_words(request: Request[Text]) -> list[Token]:
    text = request.text
    if not budget(request):
        return []
    edits = request.so_far.edits
    edited = Ranges(
        edit[:2]
        for edit in edits
        if edit.kind == "entity" or edit.text.lower() != text.string[edit.start : edit.end].lower()
    )
    return [
        token for token in text.doc if token.is_alpha and text.is_free(token) and not edited.overlaps(*offsets(token))
    ]


def threshold_for(request: Request[Text], by_rate: Sequence[float]) -> float:
    given = request.settings.similarity_threshold
    return float(numpy.interp(request.settings.mask_rate, RATES, by_rate)) if given is None else given


def with_gaps(
    request: Request[Text], tokens: Sequence[Token], may_merge: Callable[[Token, Token], bool] = lambda *_: True
) -> Candidate:
    gaps: list[Offsets] = []
    previous = None
    for token in sorted(tokens):
        touches = previous is not None and previous.i + 1 == token.i and previous.whitespace_
        if previous is not None and touches and may_merge(previous, token):
            gaps[-1] = (gaps[-1][0], offsets(token)[1])
        else:
            gaps.append(offsets(token))
        previous = token
    return request.so_far._replace(gaps=gaps)
