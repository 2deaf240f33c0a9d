"""Step one: the editor names the words that the entity replaces, and may name only words of the text."""

import math
from collections.abc import Iterator, Sequence

from spacy.tokens import Span

from ...core.candidates import Candidate, Models, Request
from ...core.tokens import is_word, offsets
from ...english.grammar.mentions import slot_at
from ...english.grammar.rewritable import is_verdict
from ...english.grammar.slots import MAX_SLOT_TOKENS, with_and_without_article
from ...english.grammar.text import Text
from ...english.words.lexicon import NEGATIONS, valence
from ...english.words.opposites import senses
from ...english.words.readings import read_entity
from ...english.words.strings import tidy
from ...models.editor import Editor, Response
from ..passages import Passage, in_batches, stretches
from ..swaps.swapping import swap
from .fluency import most_fluent
from .prompt import naming
from .reading import editor_of, prompt_of
from .slot_search import all_choices, usual_choices

# Words are tried while they could come within so many nats of the best: right choices against time.
MARGIN = 1.0
N_FIRST_WORDS = 2


class EditorChoice:
    def __init__(self, block: str) -> None:
        self.block, self.needs = block, (block,)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        editor = editor_of(models[self.block])
        searches = [[_Search(request, span) for span in stretches(request.text)] for request in requests]
        for batch in in_batches([search for own in searches for search in own], lambda each: len(each.passage.span)):
            _search(batch, editor)
        found = [[named for search in own for named in search.named] for own in searches]
        options = [
            (own and _placings(request, max(own, key=lambda named: named[0])[1])) or [Candidate(status="no_candidate")]
            for request, own in zip(requests, found, strict=True)
        ]
        return [[candidate] for candidate in most_fluent(requests, options, models[self.block])]


class _Search:
    """For the run of a passage's words that the editor is likeliest to name. It grows by a word at a time."""

    def __init__(self, request: Request[Text], span: Span) -> None:
        self.request, self.passage = request, Passage(request.text, span, "", request.goal)
        self.prompt = prompt_of(self.passage)
        self.named: list[tuple[float, Span]] = []

    def first_words(self) -> list[Span]:
        text, tokens = self.request.text, self.passage.span
        return [text.doc[token.i : token.i + 1] for token in tokens if is_word(token.text) and text.is_free(token)]

    def longer(self, span: Span) -> Span | None:
        """With its next word, and the hyphen or other mark that joins that to it."""
        stop = min(self.passage.span.end, span.start + MAX_SLOT_TOKENS)
        runs = (span.doc[span.start : end] for end in range(span.end + 1, min(stop, span.end + 2) + 1))
        return next((run for run in runs if is_word(run[-1].text) and self.request.text.is_free(run)), None)

    def allows(self, span: Span) -> bool:
        text, entity = self.request.text, self.request.goal.lower()
        has_own_sentiment = any(
            valence(word) or not all(sense.is_weak for sense in senses().get(word, ())) for word in entity.split()
        )
        loses_sentiment = is_verdict(text, span[-1]) and not has_own_sentiment
        is_cut = len(span) == 1 and text.is_hyphenated(span[0])
        words = {token.lower_ for token in span}
        is_topic = words.isdisjoint(NEGATIONS) and any(map(text.is_content, span))
        return is_topic and not (loses_sentiment or is_cut or span.text.lower() == entity)


def _search(searches: Sequence[_Search], editor: Editor) -> None:
    firsts = [search.first_words() for search in searches]
    found = editor.first_tokens([Response(s.prompt) for s in searches], [[f" {w.text}" for w in own] for own in firsts])
    waiting = [list(zip(*pair, strict=True)) for pair in zip(found, firsts, strict=True)]
    while due := [(s, own, span) for s, own in zip(searches, waiting, strict=True) for span in _take(s, own)]:
        responses = [Response(search.prompt, (f" {tidy(span.text)}",)) for search, _, span in due]
        longer = [search.longer(span) for search, _, span in due]
        endings = [
            [naming("")[1:], *([tidy(run.text[len(span.text) :])] if run else [])]
            for (*_, span), run in zip(due, longer, strict=True)
        ]
        for (search, own, span), run, (ended, *goes_on), (words,) in zip(
            due, longer, editor.first_tokens(responses, endings), editor.read(responses), strict=True
        ):
            search.named += [(round(words.log_prob + ended, 4), span)] * search.allows(span)
            own += [(words.log_prob + log_prob, run) for log_prob in goes_on if run]


def _take(search: _Search, waiting: list[tuple[float, Span]]) -> list[Span]:
    """Those to read next. Each waits with the most that its log probability can be, so no winner is missed."""
    best = max((log_prob for log_prob, _ in search.named), default=-math.inf)
    waiting.sort(key=lambda option: -round(option[0], 4))
    taken = [span for most, span in waiting[:N_FIRST_WORDS] if most > max(best, waiting[0][0] - MARGIN)]
    del waiting[: len(taken)]
    return taken


def _placings(request: Request[Text], span: Span) -> list[Candidate]:
    """The distinct ways that grammar offers to put the entity there."""
    text, entity = request.text, request.goal
    placed = (swap(text, slot, reading, entity) for slot, reading in _slots(text, entity, span))
    return list({tuple(candidate.edits): candidate for candidate in placed if candidate.edits}.values())


def _slots(text: Text, entity: str, span: Span) -> Iterator[tuple]:
    for find in (usual_choices, all_choices):
        if pairs := [pair for pair in find(text, entity) if offsets(span) in map(offsets, pair[0][:2])]:
            # An adjective goes before a noun only if it can't be one.
            yield from [pair for pair in pairs if not pair[0].keeps_noun] or pairs
            return
    slot, reading = slot_at(text, span, read_entity(entity))
    yield from ((each, reading) for each in with_and_without_article(text, slot, reading))
