"""Step one: choose the original entity, and put the replacement in its place."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..edits import splice
from ..english.lexicon import polarity
from ..english.phrases import likeliest_kind, read_entity
from ..english.placing import place_everywhere
from ..english.slots import any_word_slots, find_slots, with_and_without_article
from ..english.text import Text
from ..ml.likeness import likeness
from ..ml.masked_lm import MaskedLM
from .mentions import all_mentions, named_slot
from .probing import probe_slots
from .request import Request
from .signs import Candidate, add_signs_from_text
from .space import WordSpace
from .windows import window

# The language model looks at this many slots, within this score of the best: right choices against time.
SHORTLIST = 6
SHORTLIST_MARGIN = 9.0
# The sentence encoder then reads the whole result of this many, within this score of the best.
FINALISTS = {"default": 4, "fast": 1, "paper": 1}
FINAL_MARGIN = 5.0
TOPIC_CONTEXT = 120


def choose(requests: Sequence[Request], space: WordSpace, language_model: MaskedLM) -> None:
    candidates = [_candidates(request) for request in requests]
    space.prepare(
        [request.entity.lower() for request in requests]
        + [_compared(candidate) for group in candidates for candidate in group]
    )
    for request, group in zip(requests, candidates, strict=True):
        _add_signs(request, group, space, language_model)
    shortlists = [_leading(group, SHORTLIST, SHORTLIST_MARGIN) for group in candidates]
    contests = [
        (request.text, group)
        for request, group in zip(requests, shortlists, strict=True)
        if len(group) > 1 and request.settings.preset == "default"
    ]
    for (_, group), results in zip(contests, probe_slots(contests, space, language_model), strict=True):
        for candidate, signs in zip(group, results, strict=True):
            candidate.signs.update(signs or {"fit": -math.inf})
    finals = [
        _leading(group, FINALISTS[request.settings.preset], FINAL_MARGIN)
        for request, group in zip(requests, shortlists, strict=True)
    ]
    _judge_results([(request, group) for request, group in zip(requests, finals, strict=True) if len(group) > 1], space)
    for request, group in zip(requests, finals, strict=True):
        if group:
            _replace_mentions(request, max(group, key=lambda candidate: candidate.score))
        else:
            request.exchange = replace(request.exchange, status="not_found" if request.instead_of else "no_candidate")


def _candidates(request: Request) -> list[Candidate]:
    text, readings = request.text, read_entity(request.entity)
    if request.instead_of:
        named = named_slot(text, request.instead_of, readings)
        return [Candidate(slot, named[1]) for slot in with_and_without_article(text, *named)] if named else []
    found = [Candidate(slot, reading) for reading in readings for slot in find_slots(text, reading)]
    if request.settings.preset == "paper":
        found = [candidate for candidate in found if not candidate.slot.keeps_noun]
    found = found or [Candidate(slot, readings[0]) for slot in any_word_slots(text)]
    return [candidate for candidate in found if not _is_entity_itself(text, candidate)]


def _is_entity_itself(text: Text, candidate: Candidate) -> bool:
    reading, slot = candidate.reading, candidate.slot
    return slot.core.text.lower() == reading.bare(text.tags[slot.head.i]).lower()


def _compared(candidate: Candidate) -> str:
    slot = candidate.slot
    return (slot.span if candidate.reading.after else slot.core).text.lower()


def _add_signs(request: Request, candidates: list[Candidate], space: WordSpace, language_model: MaskedLM) -> None:
    text = request.text
    similarities = space.vectors([_compared(candidate) for candidate in candidates]) @ space.vector(
        request.entity.lower()
    )
    for candidate, similarity in zip(candidates, similarities.tolist(), strict=True):
        candidate.signs["similarity"] = similarity
    if request.settings.preset == "paper":
        return
    heads = [(candidate.slot.head, candidate.reading) for candidate in candidates]
    pairs = [
        (head.text if text.is_name(head) else head.lower_, reading.inflected_head(text.tags[head.i]))
        for head, reading in heads
    ]
    for candidate, alike in zip(candidates, likeness(language_model.weights, pairs), strict=True):
        candidate.signs["likeness"] = alike
    add_signs_from_text(text, candidates, is_topical=likeliest_kind(request.entity) == "noun")


def _leading(candidates: list[Candidate], count: int, margin: float) -> list[Candidate]:
    distinct: dict[tuple, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        # One mention stands for all those of a word.
        slot = candidate.slot
        distinct.setdefault((slot.span.text.lower(), slot.drops_article, candidate.reading.kind), candidate)
    ranked = list(distinct.values())[:count]
    return [candidate for candidate in ranked if candidate.score > ranked[0].score - margin]


def _judge_results(finals: Sequence[tuple[Request, list[Candidate]]], space: WordSpace) -> None:
    """How much each candidate's result is about the entity, and whether it still feels as the text did."""
    entries = [(request, candidate) for request, group in finals for candidate in group]
    passages = [_passage(request, candidate) for request, candidate in entries]
    pairs = [(after, request.entity) for (request, _), (_, after) in zip(entries, passages, strict=True)]
    for (_, candidate), (before, after), topic in zip(entries, passages, space.aboutness(pairs), strict=True):
        candidate.signs["topic"] = topic
        candidate.signs["turns"] = polarity(before) != polarity(after)


def _passage(request: Request, candidate: Candidate) -> tuple[str, str]:
    """The text around a slot, before and after the swap."""
    text, slot = request.text, candidate.slot
    left, right = window(text.string, slot.span.start_char, slot.span.end_char, TOPIC_CONTEXT)
    mentions = all_mentions(text, slot, candidate.reading, read_entity(request.entity))
    edits = [edit for edit in place_everywhere(text, mentions) if left <= edit.start and edit.end <= right]
    return text.string[left:right], splice(text.string, edits, left, right)


def _replace_mentions(request: Request, chosen: Candidate) -> None:
    mentions = all_mentions(request.text, chosen.slot, chosen.reading, read_entity(request.entity))
    request.exchange = replace(
        request.exchange,
        original=chosen.slot.span,
        mentions=[slot.span for slot, _ in mentions if not slot.keeps_noun],
        edits=place_everywhere(request.text, mentions),
    )
