"""A text as the editor is shown it for a flip: passages, each with its question, in sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Span

from ....core.candidates import Models, Request
from ....core.edits import Edit, Ranges, edits_within
from ....english.grammar.ratings import find_ratings
from ....english.grammar.sentences import short_sentences
from ....english.grammar.text import Text
from ....models.adapters import Adapter, read_adapter
from ....models.causal_lm import CausalLM
from ....models.editor import Editor, Response
from ...guards import Guard
from ...passages import Passage
from ...pieces import ShownPiece, words_of
from ..rerating import polarity_of
from .prompt import FLIP, LEAD, WORKED_PAIRS, asking

# Sentences are read together up to this many tokens, which a review of 80 words fits in.
PASSAGE_TOKENS = 100
SENTENCE_END = re.compile(r"[.!?…]+")


class EditedSentence(NamedTuple):
    text: Text
    span: Span
    edits: Sequence[Edit] = ()

    def among(self, edits: Sequence[Edit]) -> list[Edit]:
        """Its own, of a text's sorted edits."""
        start, end = self.span.start_char, self.span.end_char
        return [edit for edit in edits_within([(start, end)], edits)[0] if start <= edit.start and edit.end <= end]

    @property
    def pieces(self) -> list[ShownPiece]:
        return words_of(Passage(self.text, self.span, "", "", edits=self.edits))[:-1]

    @property
    def shown(self) -> list[str]:
        return [piece.shown for piece in self.pieces]

    @property
    def closing(self) -> list[str]:
        """The marks after its last word."""
        return [*takewhile(lambda piece: not piece[-1].isalnum(), reversed(self.shown))][::-1]


class Review(NamedTuple):
    """One passage of a request's text."""

    request: Request[Text]
    guard: Guard
    prompt: str
    sentences: Sequence[EditedSentence]

    def response(self, sentences: Sequence[EditedSentence], *pieces: str) -> Response:
        return Response(self.prompt, (FLIP + LEAD, *(piece for each in sentences for piece in each.shown), *pieces))


@cache
def shipped_adapter() -> Adapter:
    return read_adapter(Path(__file__).parent)


def editor_of(model: CausalLM) -> Editor:
    return model.editor(shipped_adapter(), WORKED_PAIRS)


def reviews_of(request: Request[Text], models: Models) -> list[Review]:
    text, aspect = request.text, request.settings.aspect_words
    guard = Guard(text, frees_ratings=bool(aspect), frees_counts=True)
    guard.text.fixed = Ranges([*guard.text.fixed, *(rating[:2] for rating in find_ratings(text.string))])
    target = "positive" if polarity_of(request, models["model"]) > 0 else "negative"
    return [
        Review(request, guard, asking("".join(p for each in own for p in each.shown).strip(), target, aspect), own)
        for own in _passages(text)
    ]


def _passages(text: Text) -> Iterator[list[EditedSentence]]:
    """A sentence that no mark closes takes in the next, since the editor couldn't show where it ends."""
    own: list[EditedSentence] = []
    for span in short_sentences(text):
        if own and span.end - own[0].span.start > PASSAGE_TOKENS:
            yield own
            own = []
        is_open = own and not SENTENCE_END.search("".join(own[-1].closing))
        own.append(EditedSentence(text, text.doc[own.pop().span.start : span.end] if is_open else span))
    if own:
        yield own
