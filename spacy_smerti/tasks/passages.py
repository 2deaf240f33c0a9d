"""A text in stretches of bounded length, so that time is linear in its length, and the questions to ask of each."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..core.candidates import Candidate, Request
from ..core.edits import Edit, Offsets, Ranges, splice
from ..core.tokens import DETERMINERS, offsets, span_at
from ..english.grammar.rewritable import is_proper
from ..english.grammar.sentences import short_sentences
from ..english.grammar.text import Text
from ..english.words.strings import tidy
from ..models.causal_lm import Query
from .exchange.cascade import prompts
from .exchange.cascade.prompts import ANALOGY_PROMPT, REWRITING_PROMPT, analogy, association

# Sentences are read together up to this many tokens: context against time.
MAX_TOKENS = 60
MAX_TOPIC_LENGTH = 200
# A model is shown only the start of a run of characters that is longer than any word.
_OVERLONG = re.compile(r"(\S{30})\S+")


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

    def alone(self, where: Offsets) -> Query:
        """Asks for some words in a text that is said to be about the new entity."""
        return self.query(prompts.about(self.new, self.between(end=where[0])), self.between(*where))

    def rewritten(self, where: Offsets) -> Query:
        """Asks for them in a rewrite of the original, which a model copies wherever it still fits."""
        return self.query(self.rewritten_to(self.between(end=where[0])), self.between(*where))

    def rewritten_to(self, before: str) -> str:
        about = prompts.about
        return f"{about(self.old, self.original.between())}\n{about(self.new, before)}"

    def query(self, context: str, continuation: str = "") -> Query:
        space = " " * context.endswith(" ")
        return Query(REWRITING_PROMPT, context.rstrip(" "), space + continuation)

    def analogy(self, old_words: str, new_words: str) -> Query:
        return Query(ANALOGY_PROMPT, analogy(self.old, old_words, self.new), f" {new_words}")

    def association(self, word: str) -> Query:
        """Asks for a word as one that goes with the new entity, in no text."""
        return Query(ANALOGY_PROMPT, association(self.new), f" {word}")

    def fill_analogy(self, fill: Edit) -> Query:
        words = self.text.string[fill.start : fill.end], fill.text
        is_name = is_proper(self.text, span_at(self.span.doc, fill[:2])[-1])
        return self.analogy(*(words if is_name else map(str.lower, words)))

    def through(self, where: Offsets, n_tokens: int) -> Offsets:
        """From the start of some words to so many tokens after them, without cutting an edit."""
        ends = [offsets(token)[1] for token in self.span if token.idx >= where[1]][:n_tokens]
        end = max([where[1], *ends])
        return where[0], max([end, *(edit.end for edit in self.edits if edit.start < end)])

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
    old = "".join(t.text_with_ws if is_proper(text, t) else t.text_with_ws.lower() for t in words)
    old = " ".join(old[:MAX_TOPIC_LENGTH].split())
    # With no mention, an adjective went before the noun `original`.
    return old, request.goal if candidate.mentions else f"{request.goal} {old}"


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
