"""Step three, by a chat server: it rewrites each passage that has a gap, and what it wrote in the gaps is kept."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit, Ranges, splice
from ...core.tokens import WORD, offsets, span_at
from ...english.grammar.rewritable import PLAIN_PREPOSITIONS, is_proper, keeps_sentiment, with_fills
from ...english.grammar.text import Text
from ...english.words.casing import apply_case
from ...english.words.lexicon import FUNCTION_WORDS
from ...english.words.measuring import stem
from ...models.chat_server import Answer
from ..chat.asking import Question, ask, failure, likeness
from ..chat.changes import Changes
from ..chat.stand_ins import with_stand_ins
from ..chat.turns import exchange_turns
from ..guards import Guard
from ..passages import Passage, passages
from ..swaps.identities import swaps_name

# The chance of being stale from which a word is masked. It is lower than for a local writer, since a gap's word
# changes only if the server too, unprompted, chose to change it.
MASKED_FROM = 0.05
# The most words by which a fill may outgrow its gap.
MAX_EXTRA_WORDS = 2


class ServerFills:
    needs = ("writer",)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        forms = [Form(request) for request in requests]
        answers = iter(ask(models["writer"], [form.questions(n) for form in forms for n in form.variants]))
        found = [[form.filled(next(answers))._replace(is_sampled=n > 0) for n in form.variants] for form in forms]
        # A further variant that fills nothing, or fails, is none.
        return [
            [first, *(each for each in others if first.status == "ok" and each.edits != form.base)]
            for form, (first, *others) in zip(forms, found, strict=True)
        ]


class Form:
    """A text with its gaps."""

    def __init__(self, request: Request[Text]) -> None:
        self.request, self.text, exchange = request, request.text, request.so_far
        self.base = [edit for edit in exchange.edits if edit.kind != "fill"]
        self.gaps, self.guard = Ranges(exchange.gaps), Guard(self.text, frees_names=True)
        self.swaps_name = swaps_name(self.text, exchange)
        unfilled = exchange._replace(edits=[edit for edit in self.base if not self.gaps.overlaps(*edit[:2])])
        self.passages = [each for each in passages(request, unfilled) if self.gaps.overlaps(*offsets(each.span))]
        self.variants = range(request.settings.n_variants if self.passages else 1)

    def questions(self, variant: int) -> list[Question]:
        seed = zlib.crc32(f"{self.request.settings.seed} {variant}".encode()) // 2
        return [
            Question(
                *with_stand_ins(self.text, p.span), partial(exchange_turns, *self._topics(p)), seed if variant else None
            )
            for p in self.passages
        ]

    def _topics(self, passage: Passage) -> tuple[str, str]:
        """An adjective may have gone before a protected noun, which the topics would name."""
        original = self.request.so_far.original
        is_hidden = original and self.text.protected.overlaps(*offsets(span_at(self.text.doc, original)))
        return ("it", self.request.goal) if is_hidden else (passage.old, passage.new)

    def filled(self, answers: Sequence[Answer]) -> Candidate:
        if failed := failure(answers):
            return failed
        base, fills = list(self.base), []
        for passage, answer in zip(self.passages, answers, strict=True):
            edits = list(self._edits(passage, answer.text))
            fills += [edit for edit in edits if edit.kind == "fill"]
            base += [edit for edit in edits if edit.kind != "fill"] + self._repairs(passage, edits, answer.text)
        mended = with_fills(self.text, sorted(base), fills, repairs=False) if fills else self.base
        return self.request.so_far._replace(edits=mended)

    def _repairs(self, passage: Passage, edits: Sequence[Edit], answer: str) -> list[Edit]:
        """Of the repairs that the rules would make around the fills, those that the server made too."""
        bare = sorted([*passage.edits, *edits])
        taken = {edit[:2] for edit in bare}

        def closeness(*more: Edit) -> float:
            return likeness(answer, passage._replace(edits=sorted([*bare, *more])).between())

        others = [edit for edit in bare if edit.kind != "fill"]
        repaired = with_fills(self.text, others, [edit for edit in bare if edit.kind == "fill"])
        return [
            edit
            for edit in repaired
            if edit[:2] not in taken and not self.gaps.overlaps(*edit[:2]) and closeness(edit) > closeness()
        ]

    def _edits(self, passage: Passage, answer: str) -> Iterator[Edit]:
        """The answer is compared with the swapped text, so that the entity is no change and stays as it was put."""
        text, swapped = self.text, splice(self.text.string, passage.edits, *offsets(passage.span))

        def allows(change: Edit) -> bool:
            edit = _in_input(passage, change)
            return bool(
                edit and self.guard.allows(edit) and (self._is_fill(passage, edit) or self._is_preposition(edit))
            )

        changes = Changes(swapped, answer).kept(allows, peels=True)
        edits = [edit for change in changes if (edit := _in_input(passage, change))]
        filled = Ranges(edit[:2] for edit in edits if self._is_fill(passage, edit))
        for edit in edits:
            span = span_at(text.doc, edit[:2])
            is_name = any(is_proper(text, token) for token in span) and not span.text.islower()
            words = edit.text if is_name else edit.text.lower()
            edit = edit._replace(text=apply_case(words, text.case_at(span[0])))
            if filled.overlaps(edit.start, edit.end):
                yield edit
            elif not self.gaps.overlaps(edit.start, edit.end) and any(
                filled.overlaps(*offsets(word)) for word in (span[0].head, *span[0].children)
            ):
                # A fill's own preposition follows it.
                yield edit._replace(kind="grammar")

    def _is_fill(self, passage: Passage, edit: Edit) -> bool:
        span = self.text.doc.char_span(edit.start, edit.end)
        if not span or not all(self.gaps.covers(*offsets(token)) for token in span):
            return False
        # A name can belong to another name, as the Louvre does to Paris. Only an acronym belongs to a common noun.
        if not self.swaps_name and any(self.text.is_name(token) and not token.is_upper for token in span):
            return False
        words = WORD.findall(edit.text.lower())
        if not 0 < len(words) <= len(span) + MAX_EXTRA_WORDS or set(edit.text) & set(",.!?;"):
            return False
        if span.text.lower() in PLAIN_PREPOSITIONS:
            return self._is_preposition(edit)
        new = _stems(self.text, edit.text) - _stems(self.text, f"{span.text} {passage.new}")
        is_new = bool(new) and new.isdisjoint(_stems(self.text, passage.old))
        return is_new and all(any(keeps_sentiment(word, old.lower_) for old in span) for word in words)

    def _is_preposition(self, edit: Edit) -> bool:
        old = self.text.string[edit.start : edit.end]
        return {old.lower(), edit.text.lower()} <= PLAIN_PREPOSITIONS


def _in_input(passage: Passage, change: Edit) -> Edit | None:
    """A change of the swapped passage, by the input's offsets. None if it touches what the swap wrote."""
    shift = passage.span.start_char
    for edit in passage.edits:
        if change.end + shift <= edit.start:
            break
        if change.start + shift < edit.start + len(edit.text):
            return None
        shift += edit.end - edit.start - len(edit.text)
    return change._replace(start=change.start + shift, end=change.end + shift)


def _stems(text: Text, words: str) -> set[str]:
    return {stem(word) for word in WORD.findall(words.lower()) if word not in FUNCTION_WORDS}
