"""Step two: mask the words that are nearer to the original entity than to the new, by their vectors alone."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Token

from ....core.candidates import Candidate, Models, Request
from ....english.grammar.rewritable import is_compound, is_plain_word
from ....english.grammar.text import Text
from ....models.space import space_of
from ...fitted import chance
from ...passages import passages
from ..gaps import RATES, budget, with_gaps
from .staleness import Suspect, find_suspects

# At each of the rates, the chance of being stale from which a word is masked.
MASKED_FROM = (0.3, 0.25, 0.04, 0.005)
# A word this far along the sentiment axis is praise or blame, whatever the word list says.
MAX_SLANT = 0.15


class RelatedWords:
    needs = ("encoder",)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        parts = [passages(request, request.so_far) if budget(request) else [] for request in requests]
        groups = iter(find_suspects([passage for own in parts for passage in own], space_of(models["encoder"])))
        suspects = [[suspect for _ in own for suspect in next(groups)] for own in parts]
        return [
            [with_gaps(request, _masked(request, own), is_compound)]
            for request, own in zip(requests, suspects, strict=True)
        ]


def _masked(request: Request[Text], suspects: Sequence[Suspect]) -> list[Token]:
    text, settings = request.text, request.settings
    plain = [s for s in suspects if is_plain_word(text, s.token) and s.features["slant"] < MAX_SLANT]
    if settings.similarity_threshold is None:
        least = numpy.interp(settings.mask_rate, RATES, MASKED_FROM)
        stale = [suspect for suspect in plain if chance(suspect.odds) >= least]
    else:
        stale = [suspect for suspect in plain if suspect.features["near_old"] > settings.similarity_threshold]
    return [suspect.token for suspect in sorted(stale, key=lambda suspect: -suspect.odds)][: budget(request)]
