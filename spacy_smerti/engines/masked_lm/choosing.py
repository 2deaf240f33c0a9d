"""Step one: choose the original entity, and put the replacement in its place."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...core.candidates import Candidate, Models, Request
from ...core.edits import splice
from ...lang.en.lexicon import polarity
from ...lang.en.phrases import likeliest_kind, read_entity
from ...lang.en.placing import place_everywhere
from ...models.masked_lm import MaskedLM
from ...models.space import WordSpace, space_of
from ..common.choices import Choice, find_choices, swapped
from ..common.mentions import all_mentions
from ..common.windows import window
from .probing import probe_slots
from .signs import add_signs_from_text, score

# The language model looks at this many slots, within this score of the best: right choices against time.
SHORTLIST = 6
SHORTLIST_MARGIN = 9.0
# The sentence encoder then reads the whole result of this many, within this score of the best.
FINALISTS = 4
FINAL_MARGIN = 5.0
TOPIC_CONTEXT = 120


class Chooser(NamedTuple):
    # Whether the language model and the encoder read the results of the leading slots.
    is_thorough: bool = False
    needs: tuple[str, ...] = ("encoder", "language_model")

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        return _choose(requests, space_of(models["encoder"]), models["language_model"], self.is_thorough)


def _choose(
    requests: Sequence[Request], space: WordSpace, language_model: MaskedLM, is_thorough: bool
) -> list[list[Candidate]]:
    candidates = find_choices(requests, space)
    for request, group in zip(requests, candidates, strict=True):
        _add_signs(request, group, language_model)
    shortlists = [_leading(group, SHORTLIST, SHORTLIST_MARGIN) for group in candidates]
    contests = [
        (request.text, group)
        for request, group in zip(requests, shortlists, strict=True)
        if len(group) > 1 and is_thorough
    ]
    for (_, group), results in zip(contests, probe_slots(contests, space, language_model), strict=True):
        for candidate, signs in zip(group, results, strict=True):
            candidate.signs.update(signs or {"fit": -math.inf})
    finals = [
        _leading(group, FINALISTS if is_thorough else 1, FINAL_MARGIN)
        for request, group in zip(requests, shortlists, strict=True)
    ]
    _judge_results([(request, group) for request, group in zip(requests, finals, strict=True) if len(group) > 1], space)
    return [
        [swapped(request, max(group, key=score, default=None))] for request, group in zip(requests, finals, strict=True)
    ]


def _add_signs(request: Request, candidates: list[Choice], language_model: MaskedLM) -> None:
    text = request.text
    heads = [(candidate.slot.head, candidate.reading) for candidate in candidates]
    pairs = [
        (head.text if text.is_name(head) else head.lower_, reading.inflected_head(text.tags[head.i]))
        for head, reading in heads
    ]
    for candidate, alike in zip(candidates, language_model.likeness(pairs), strict=True):
        candidate.signs["likeness"] = alike
    add_signs_from_text(text, candidates, is_topical=likeliest_kind(request.goal) == "noun")


def _leading(candidates: list[Choice], count: int, margin: float) -> list[Choice]:
    distinct: dict[tuple, Choice] = {}
    for candidate in sorted(candidates, key=lambda candidate: -score(candidate)):
        # One mention stands for all those of a word.
        slot = candidate.slot
        distinct.setdefault((slot.span.text.lower(), slot.drops_article, candidate.reading.kind), candidate)
    ranked = list(distinct.values())[:count]
    return [candidate for candidate in ranked if score(candidate) > score(ranked[0]) - margin]


def _judge_results(finals: Sequence[tuple[Request, list[Choice]]], space: WordSpace) -> None:
    """How much each candidate's result is about the entity, and whether it still feels as the text did."""
    entries = [(request, candidate) for request, group in finals for candidate in group]
    passages = [_passage(request, candidate) for request, candidate in entries]
    pairs = [(after, request.goal) for (request, _), (_, after) in zip(entries, passages, strict=True)]
    for (_, candidate), (before, after), topic in zip(entries, passages, space.aboutness(pairs), strict=True):
        candidate.signs["topic"] = topic
        candidate.signs["turns"] = polarity(before) != polarity(after)


def _passage(request: Request, candidate: Choice) -> tuple[str, str]:
    """The text around a slot, before and after the swap."""
    text, slot = request.text, candidate.slot
    left, right = window(text.string, slot.span.start_char, slot.span.end_char, TOPIC_CONTEXT)
    mentions = all_mentions(text, slot, candidate.reading, read_entity(request.goal))
    edits = [edit for edit in place_everywhere(text, mentions) if left <= edit.start and edit.end <= right]
    return text.string[left:right], splice(text.string, edits, left, right)
