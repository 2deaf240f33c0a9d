"""Step two: mark the words whose likelihood depended on the original entity."""

from collections.abc import Sequence

from spacy.tokens import Token

from ....core.candidates import Candidate, Models, Request
from ....english.grammar import rewritable
from ....english.grammar.text import Text
from ....models.space import space_of
from ...fitted import chance
from ...passages import passages
from ..fast.staleness import Suspect, find_suspects, read_suspects
from ..gaps import budget, with_gaps
from .places import chances_of_place, is_hopeless
from .prepositions import stale_prepositions

# A word is masked from this chance that it is stale. It is low, since the old word still competes with the fills.
MASKED_FROM = 0.1


class StaleWords:
    needs = ("encoder", "judge")

    def __init__(self, masked_from: float = MASKED_FROM) -> None:
        self.masked_from = masked_from

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        due = [index for index, request in enumerate(requests) if budget(request)]
        chances = chances_of_place([(requests[index], requests[index].so_far) for index in due], models)
        due = [index for index, own in zip(due, chances, strict=True) if _is_worth_reading(requests[index], own)]
        parts = [(index, passage) for index in due for passage in passages(requests[index], requests[index].so_far)]
        owners, all_passages = [index for index, _ in parts], [passage for _, passage in parts]
        groups = find_suspects(all_passages, space_of(models["encoder"]))
        unset = [
            group for i, group in zip(owners, groups, strict=True) if requests[i].settings.similarity_threshold is None
        ]
        read_suspects([suspect for group in unset for suspect in group], models["judge"])
        suspects: list[list[Suspect]] = [[] for _ in requests]
        prepositions: list[list[Token]] = [[] for _ in requests]
        for index, group, stale in zip(owners, groups, stale_prepositions(all_passages, models["judge"]), strict=True):
            suspects[index] += group
            prepositions[index] += stale
        return [
            [with_gaps(request, _masked(request, own, small, self.masked_from), rewritable.is_compound)]
            for request, own, small in zip(requests, suspects, prepositions, strict=True)
        ]


def _is_worth_reading(request: Request[Text], chance_of_place: float) -> bool:
    return request.settings.similarity_threshold is not None or not is_hopeless(request.so_far, chance_of_place)


def _masked(
    request: Request[Text], suspects: Sequence[Suspect], prepositions: Sequence[Token], masked_from: float
) -> list[Token]:
    """The likeliest first, up to the ceiling. A compound goes as a whole while there is room."""
    threshold, is_compound = request.settings.similarity_threshold, rewritable.is_compound
    ranked = sorted(suspects, key=lambda suspect: -suspect.odds)
    if threshold is None:
        stale = [suspect.token for suspect in ranked if chance(suspect.odds) >= masked_from]
    else:
        stale = [suspect.token for suspect in ranked if suspect.features["near_old"] > threshold]
    free = {suspect.token.i: suspect.token for suspect in suspects}
    partners = [
        other
        for token in stale
        for index in (token.i - 1, token.i + 1)
        if (other := free.get(index)) is not None and is_compound(*sorted([token, other]))
    ]
    return list({token.i: token for token in [*stale, *prepositions, *partners]}.values())[: budget(request)]
