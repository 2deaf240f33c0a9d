"""Step one: choose the original entity by word vectors and grammar, with no pass over the text."""

from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....english.grammar.text import Text
from ....models.space import space_of
from ...fitted import weigh
from ...swaps.swapping import swap
from ..choices import Choice, described_choices


class ClosestSlot:
    needs = ("encoder", "language_model")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        groups = ranked_choices(requests, models)
        return [[swapped(request, next(iter(group), None))] for request, group in zip(requests, groups, strict=True)]


def ranked_choices(requests: Sequence[Request[Text]], models: Models) -> list[list[Choice]]:
    """Each request's choices, best first by the word vectors of the encoder and of the masked language model."""
    groups = described_choices(requests, space_of(models["encoder"]))
    pairs = [_heads(request.text, choice) for request, group in zip(requests, groups, strict=True) for choice in group]
    likenesses = iter(models["language_model"].weights.likeness(pairs))
    for group in groups:
        for choice in group:
            choice.features["likeness"] = next(likenesses)
            choice.features["promise"] = weigh("slot_by_likeness", choice.features)
    return [sorted(group, key=lambda choice: -choice.features["promise"]) for group in groups]


def swapped(request: Request[Text], chosen: Choice | None) -> Candidate:
    """The text with the entity at every mention."""
    if chosen is None:
        return Candidate(status="no_candidate")
    return swap(request.text, chosen.slot, chosen.reading, request.goal)


def _heads(text: Text, choice: Choice) -> tuple[str, str]:
    head = choice.slot.head
    return head.text if text.is_name(head) else head.lower_, choice.reading.inflected_head(text.tags[head.i])
