"""A rewrite by a chat server: its changes that pass the guards are kept, if the classifier then finds the target."""

from collections.abc import Sequence
from functools import partial

from spacy.tokens import Span

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit
from ...judges.guards import Guard
from ...judges.passages import Passage, stretches
from ...lang.types import Source
from ...models.chat_server import Answer
from ..whole_texts import classify_texts, odds_of
from .asking import Question, ask, failure
from .changes import Changes

# A text is sent in passages of up to this many tokens, which most reviews fit in.
PASSAGE_TOKENS = 250
# From these log odds of the target a text is not sent. Below them it may hold clauses with another value.
SURE = 4.5


class ServerRewrites:
    needs = ("model", "writer")

    def propose(self, requests: Sequence[Request[Source]], models: Models) -> list[list[Candidate]]:
        model, texts = models["model"], [request.text for request in requests]
        targets = [list(model.labels).index(request.goal) for request in requests]
        before = [
            odds_of(*pair)[0] for pair in zip(classify_texts(model, [(t, []) for t in texts]), targets, strict=True)
        ]
        parts = [stretches(text, most=PASSAGE_TOKENS) for text in texts]
        questions = [
            [_question(request, span) for span in spans if odds < SURE]
            for request, spans, odds in zip(requests, parts, before, strict=True)
        ]
        answered = zip(texts, parts, ask(models["writer"], questions), strict=True)
        found = [failure(answers) or Candidate(_edits(text, spans, answers)) for text, spans, answers in answered]
        changed = [index for index, candidate in enumerate(found) if candidate.edits]
        verdicts = classify_texts(model, [(texts[index], found[index].edits) for index in changed])
        flipped = {
            index for index, verdict in zip(changed, verdicts, strict=True) if verdict.argmax() == targets[index]
        }
        return [
            [
                each
                if index in flipped or each.cause
                else _unchanged(has_target=bool(parts[index]) and before[index] > 0)
            ]
            for index, each in enumerate(found)
        ]


def _unchanged(*, has_target: bool) -> Candidate:
    return Candidate(status="already_target" if has_target else "not_turned")


def _question(request: Request[Source], span: Span) -> Question:
    lang = request.text.lang
    return Question(lang, Passage(request.text, span, "", "").between(), partial(lang.rewrite_turns, request.goal))


def _edits(text: Source, spans: Sequence[Span], answers: Sequence[Answer]) -> list[Edit]:
    guard = Guard(text, frees_ratings=True)
    edits = [
        edit for span, answer in zip(spans, answers, strict=False) for edit in _kept(text, span, answer.text, guard)
    ]
    return text.lang.mend_seams(text, edits)


def _kept(text: Source, span: Span, answer: str, guard: Guard) -> list[Edit]:
    # A model puts the capitals right where a text has none, or only those.
    in_case = str.lower if span.text.islower() else str.upper if span.text.isupper() else str

    def in_input(edit: Edit) -> Edit:
        return edit._replace(start=span.start_char + edit.start, end=span.start_char + edit.end)

    changes = Changes(span.text, answer, text.lang).kept(lambda change: guard.allows(in_input(change)))
    return [in_input(change)._replace(text=in_case(change.text)) for change in changes]
