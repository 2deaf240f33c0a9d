"""The places that an entity could take in a text, and how well each suits it by the words alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...core.candidates import Request
from ...english.grammar.mentions import named_choices
from ...english.grammar.slots import Slot
from ...english.grammar.text import Text
from ...english.words.lexicon import look_up
from ...english.words.readings import Reading
from ...models.space import WordSpace
from ..fitted import Features
from .slot_search import all_choices, any_word_choices, describe_choice


@dataclass
class Choice:
    slot: Slot
    reading: Reading
    features: Features = field(default_factory=dict)


Finder = Callable[[Text, str], list[tuple[Slot, Reading]]]


def find_choices(requests: Sequence[Request[Text]], space: WordSpace, find: Finder) -> list[list[Choice]]:
    """The choices for each request, with their similarity to the entity."""
    groups = [_choices(request, find) for request in requests]
    space.prepare([r.goal.lower() for r in requests] + [_compared(choice) for group in groups for choice in group])
    for request, group in zip(requests, groups, strict=True):
        similarities = space.vectors([_compared(choice) for choice in group]) @ space.vector(request.goal.lower())
        for choice, similarity in zip(group, similarities.tolist(), strict=True):
            choice.features["similarity"] = similarity
    return groups


def described_choices(requests: Sequence[Request[Text]], space: WordSpace) -> list[list[Choice]]:
    """All of them, with every feature that needs no language model."""
    groups = find_choices(requests, space, lambda text, entity: all_choices(text, entity))
    heads = [[(c.slot.head.lower_, c.reading.head.lower()) for c in group] for group in groups]
    space.prepare(word for pairs in heads for pair in pairs for word in pair)
    for request, group, pairs in zip(requests, groups, heads, strict=True):
        for choice, (old, new) in zip(group, pairs, strict=True):
            choice.features |= describe_choice(request.text, choice.slot, choice.reading)
            choice.features["head_similarity"] = float(space.vector(old) @ space.vector(new))
            choice.features["commonness_gap"] = look_up(old).log_frequency - look_up(new).log_frequency
    return groups


def _choices(request: Request[Text], find: Finder) -> list[Choice]:
    text, entity = request.text, request.goal
    if request.settings.named_words:
        return [Choice(*pair) for pair in named_choices(text, entity, request.settings.named_words)]
    found = [Choice(*pair) for pair in find(text, entity) or any_word_choices(text, entity)]
    return [c for c in found if c.slot.core.text.lower() != c.reading.bare(text.tags[c.slot.head.i]).lower()]


def _compared(choice: Choice) -> str:
    return (choice.slot.span if choice.reading.after else choice.slot.core).text.lower()
