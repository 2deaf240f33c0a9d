"""A rewrite by a chat server: its changes that pass the guards are kept, if they give the text the target."""

from collections.abc import Sequence
from functools import partial

from spacy.tokens import Span

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit, splice
from ...english.grammar.seams import mend_seams
from ...english.grammar.text import Text
from ...models.attributes.mask_and_fill import MaskAndFill
from ...models.attributes.protocol import AttributeModel
from ...models.chat_server import Answer
from ..chat.asking import Question, ask, failure
from ..chat.changes import kept_edits
from ..chat.stand_ins import with_stand_ins
from ..chat.turns import rewrite_turns
from ..guards import Guard
from ..passages import stretches
from .rerating import rerated
from .whole_texts import classify_texts, odds_of

# A text is sent in passages of up to this many tokens, which most reviews fit in.
PASSAGE_TOKENS = 250
# From these log odds of the target a text is not sent. Below them it may hold clauses with another value.
SURE = 4.5


class ServerRewrites:
    needs = ("model", "writer")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        model, texts = models["model"], [request.text for request in requests]
        targets = [list(model.labels).index(request.goal) for request in requests]
        verdicts = classify_texts(model, [(text, []) for text in texts])
        before = [odds_of(verdict, target)[0] for verdict, target in zip(verdicts, targets, strict=True)]
        parts = [stretches(text, most=PASSAGE_TOKENS) for text in texts]
        questions = [
            [_question(request, span) for span in spans if odds < SURE or request.settings.aspect_words]
            for request, spans, odds in zip(requests, parts, before, strict=True)
        ]
        answered = zip(texts, parts, ask(models["writer"], questions), strict=True)
        found = [failure(answers) or Candidate(_edits(text, spans, answers)) for text, spans, answers in answered]
        for index, candidate in enumerate(found):
            # The classifier can't see an aspect.
            if candidate.status == "ok" and requests[index].settings.aspect_words:
                found[index] = candidate if candidate.edits else Candidate(status="not_turned")
            elif candidate.status == "ok" and not _flips(model, texts[index], candidate.edits, targets[index]):
                found[index] = Candidate(
                    status="already_target" if parts[index] and before[index] > 0 else "not_turned"
                )
        return [[rerated(request, model, candidate)] for request, candidate in zip(requests, found, strict=True)]


def _flips(model: AttributeModel, text: Text, edits: Sequence[Edit], target: int) -> bool:
    """By the classifier, or else by the markers, which see a negation that it may miss."""
    if not edits:
        return False
    odds, source = odds_of(classify_texts(model, [(text, edits)])[0], target)
    if odds > 0 or not isinstance(model, MaskAndFill):
        return odds > 0
    scores = model.markers.toward(target, source)
    return scores.total(text.string) < 0 < scores.total(splice(text.string, edits))


def _question(request: Request[Text], span: Span) -> Question:
    return Question(
        *with_stand_ins(request.text, span), partial(rewrite_turns, request.goal, request.settings.aspect_words)
    )


def _edits(text: Text, spans: Sequence[Span], answers: Sequence[Answer]) -> list[Edit]:
    guard = Guard(text, frees_ratings=True)
    edits = [
        edit for span, answer in zip(spans, answers, strict=False) for edit in kept_edits(span, answer.text, guard)
    ]
    return mend_seams(text, edits)
