"""Sentences of bounded length, with or without a parser."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Span

from ...core.tokens import is_word
from ..words.lexicon import carries_sentiment
from .text import LOOK_BACK, MARKUP_TAG, Text

# A longer sentence is cut, between clauses if it can be: context against time.
MAX_TOKENS = 48
_ENDS = (".", "!", "?", "…")
_HEADING_MARK = re.compile(r"(^#{1,6} |<h[1-6][^<>]*>)\W*\Z", re.MULTILINE | re.IGNORECASE)
_BLOCK_END = re.compile(r"</(h[1-6]|p|li|div|td)>", re.IGNORECASE)
_JOINTS = (",", ";", ":", "—", "and", "but")


def short_sentences(text: Text) -> list[Span]:
    """Those that have a word, without the space and markup around them. A heading that gives no opinion is none."""
    doc = text.doc
    # A parser also starts sentences in the middle of careless ones, where cutting would lose the context.
    is_marked = doc.has_annotation("SENT_START")
    openers = (token for token in doc[1:] if token.is_sent_start or token.is_title or not is_marked)
    starts = [token.i for token in openers if _follows_end(text, token.i)]
    starts = sorted({*starts, *(token.i + 1 for token in doc[:-1] if _BLOCK_END.fullmatch(token.text))})
    spans = (_stripped(part) for start, end in pairwise([0, *starts, len(doc)]) for part in _cut(text, start, end))
    return [span for span in spans if any(is_word(token.text) for token in span) and not _is_plain_heading(text, span)]


def _is_plain_heading(text: Text, span: Span) -> bool:
    is_heading = _HEADING_MARK.search(text.string[max(0, span.start_char - LOOK_BACK) : span.start_char])
    return bool(is_heading) and not any(carries_sentiment(token.lower_) for token in span)


def _follows_end(text: Text, index: int) -> bool:
    before = text.lower[max(0, index - 3) : index]
    while len(before) > 1 and not is_word(before[-1]) and not before[-1].endswith(_ENDS) and "\n" not in before[-1]:
        before.pop()
    return "\n" in before[-1] or (before[-1].endswith(_ENDS) and not is_word(before[-1]))


def _cut(text: Text, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_TOKENS:
        limit = start + MAX_TOKENS
        places = [index for index in range(limit, start + MAX_TOKENS // 3, -1) if text.doc[index - 1].whitespace_]
        cut = next((index for index in places if text.lower[index - 1] in _JOINTS), places[0] if places else limit)
        yield text.doc[start:cut]
        start = cut
    yield text.doc[start:end]


def _stripped(span: Span) -> Span:
    solid = [token.i for token in span if not token.is_space and token.tag_ != MARKUP_TAG]
    return span.doc[solid[0] : solid[-1] + 1] if solid else span
