"""A text in stretches of bounded length, so that time is linear in its length."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from spacy.tokens import Span

from ..core.candidates import Candidate, Request
from ..core.edits import Edit, Offsets, Ranges, splice
from ..core.tokens import DETERMINERS, span_at
from ..english.grammar.sentences import short_sentences
from ..english.grammar.text import Text
from ..english.words.strings import tidy

# Sentences are read together up to this many tokens: context against time.
MAX_TOKENS = 60
MAX_TOPIC_LENGTH = 200
# A model is shown only the start of a run of characters that is longer than any word.
MAX_RUN = 30
_OVERLONG = re.compile(rf"(\S{{{MAX_RUN}}})\S+")
# A batch of passages has to fit in what a causal LM remembers, since each step builds on the last.
BATCH_TOKENS = 1400

T = TypeVar("T")


class Passage(NamedTuple):
    text: Text
    span: Span
    # The original entity and its replacement, as topics.
    old: str
    new: str
    mentions: Sequence[Span] = ()
    edits: Sequence[Edit] = ()

    def between(self, start: int | None = None, end: int | None = None) -> str:
        """Some of it as edited, with ordinary spacing. Words inserted at a boundary go with what follows."""
        start, end = self.span.start_char if start is None else start, self.span.end_char if end is None else end
        within = [edit for edit in self.edits if start <= edit.start < end and edit.end <= end]
        return tidy(_OVERLONG.sub(r"\1", splice(self.text.string, within, start, end)))

    @property
    def original(self) -> "Passage":
        return self._replace(new=self.old, edits=())

    def holds(self, where: Offsets) -> bool:
        return self.span.start_char <= where[0] and where[1] <= self.span.end_char


def passages(request: Request[Text], candidate: Candidate) -> list[Passage]:
    text, edits, mentions = request.text, sorted(candidate.edits), candidate.all_mentions
    old, new = topics(request, candidate)
    found = []
    for span in stretches(text, [*(edit[:2] for edit in edits), *candidate.gaps]):
        start, end = (span.start_char,), (span.end_char,)
        own_edits = edits[bisect_left(edits, start) : bisect_left(edits, end)]
        own_mentions = mentions[bisect_left(mentions, start) : bisect_left(mentions, end)]
        found.append(Passage(text, span, old, new, [span_at(text.doc, where) for where in own_mentions], own_edits))
    return found


def topics(request: Request[Text], candidate: Candidate) -> tuple[str, str]:
    text = request.text
    if candidate.original is None:
        return request.goal, request.goal
    if len(candidate.swaps) > 1:
        olds, news = zip(*(swap[:2] for swap in candidate.swaps), strict=True)
        return ", ".join(olds)[:MAX_TOPIC_LENGTH], ", ".join(news)[:MAX_TOPIC_LENGTH]
    span = span_at(text.doc, candidate.original)
    words = [token for token in span if token.i > span.start or token.lower_ not in DETERMINERS] or span
    old = "".join(token.text_with_ws for token in words)
    old = tidy(old[:MAX_TOPIC_LENGTH]).strip()
    # With no mention, an adjective went before the noun `original`.
    return old, request.goal if candidate.mentions else f"{request.goal} {old.lower()}"


def stretches(text: Text, uncut: Sequence[Offsets] = (), most: int = MAX_TOKENS) -> list[Span]:
    spans: list[Span] = []
    whole = Ranges(uncut)
    for sentence in short_sentences(text):
        is_joined = spans and whole.overlaps(spans[-1].end_char, sentence.start_char)
        if spans and (is_joined or sentence.end - spans[-1].start <= most):
            spans[-1] = text.doc[spans[-1].start : sentence.end]
        else:
            spans.append(sentence)
    return spans


def in_batches(parts: Sequence[T], length: Callable[[T], int], most: int = BATCH_TOKENS) -> Iterator[list[T]]:
    batch, tokens = list[T](), 0
    for part in parts:
        batch.append(part)
        if (tokens := tokens + length(part)) >= most:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
