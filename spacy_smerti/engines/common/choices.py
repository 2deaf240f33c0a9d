"""The slots that an entity could take, and the candidate that taking one makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.candidates import Candidate, Request
from ...core.tokens import offsets
from ...lang.en.phrases import Reading, read_entity
from ...lang.en.placing import place_everywhere
from ...lang.en.slots import Slot, any_word_slots, find_slots, with_and_without_article
from ...lang.en.text import Text
from ...models.space import WordSpace
from .mentions import all_mentions, named_slot


@dataclass
class Choice:
    slot: Slot
    reading: Reading
    signs: dict[str, float] = field(default_factory=dict)
    # Whether the entity is likeliest a noun, and so could be what the text is about.
    is_topical: bool = True


def find_choices(requests: Sequence[Request], space: WordSpace, *, may_insert: bool = True) -> list[list[Choice]]:
    """Each request's choices, with their similarity to the entity."""
    groups = [_choices(request, may_insert) for request in requests]
    space.prepare([r.goal.lower() for r in requests] + [_compared(choice) for group in groups for choice in group])
    for request, group in zip(requests, groups, strict=True):
        similarities = space.vectors([_compared(choice) for choice in group]) @ space.vector(request.goal.lower())
        for choice, similarity in zip(group, similarities.tolist(), strict=True):
            choice.signs["similarity"] = similarity
    return groups


def swapped(request: Request, chosen: Choice | None) -> Candidate:
    """The text with the entity at every mention."""
    if chosen is None:
        return Candidate(status="not_found" if _instead_of(request) else "no_candidate")
    mentions = all_mentions(request.text, chosen.slot, chosen.reading, read_entity(request.goal))
    replaced = [offsets(slot.span) for slot, _ in mentions if not slot.keeps_noun]
    return Candidate(place_everywhere(request.text, mentions), original=offsets(chosen.slot.span), mentions=replaced)


def _instead_of(request: Request) -> str:
    return (request.settings.instead_of or "").strip()


def _choices(request: Request, may_insert: bool) -> list[Choice]:
    text, readings = request.text, read_entity(request.goal)
    if _instead_of(request):
        named = named_slot(text, _instead_of(request), readings)
        return [Choice(slot, named[1]) for slot in with_and_without_article(text, *named)] if named else []
    found = [Choice(slot, reading) for reading in readings for slot in find_slots(text, reading)]
    if not may_insert:
        found = [choice for choice in found if not choice.slot.keeps_noun]
    found = found or [Choice(slot, readings[0]) for slot in any_word_slots(text)]
    return [choice for choice in found if not _is_entity_itself(text, choice)]


def _is_entity_itself(text: Text, choice: Choice) -> bool:
    reading, slot = choice.reading, choice.slot
    return slot.core.text.lower() == reading.bare(text.tags[slot.head.i]).lower()


def _compared(choice: Choice) -> str:
    slot = choice.slot
    return (slot.span if choice.reading.after else slot.core).text.lower()
