"""Step two: mask the words that are nearer to the original entity than to the new, by their vectors alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Token

from ....core.candidates import Candidate, Models, Request
from ....core.edits import Ranges
from ....core.tokens import offsets
from ....english.grammar.rewritable import (
    describe_word,
    is_compound,
    is_place_or_person,
    is_plain_word,
    is_proper,
    is_rewritable,
)
from ....english.grammar.text import Text
from ....models.space import WordSpace, space_of
from ...fitted import Features, chance, weigh
from ...passages import Passage, passages
from ..gaps import RATES, budget, with_gaps

# At each of the rates, the chance of being stale from which a word is masked.
MASKED_FROM = (0.3, 0.25, 0.04, 0.005)
# A word this far along the sentiment axis is praise or blame, whatever the word list says.
MAX_SLANT = 0.15


class Suspect(NamedTuple):
    token: Token
    features: Features
    # The log odds that it is stale.
    odds: float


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


def find_suspects(passages: Sequence[Passage], space: WordSpace) -> list[list[Suspect]]:
    """The words that could be rewritten and have not been, tested by their vectors."""
    words = [_untouched(passage) for passage in passages]
    space.prepare(w.lower() for p, own in zip(passages, words, strict=True) for w in (p.old, p.new, *map(str, own)))
    return [_suspects(passage, own, space) for passage, own in zip(passages, words, strict=True)]


def _untouched(passage: Passage) -> list[Token]:
    text = passage.text
    edited = Ranges(e[:2] for e in passage.edits if e.kind != "grammar" or not e.text)
    free = [token for token in passage.span if token.is_alpha and text.is_free(token)]
    if passage.new.islower() and not text.is_lower and not any(is_proper(text, each.root) for each in passage.mentions):
        # Paris belongs to France, but to no hotel or wine.
        free = [token for token in free if not is_place_or_person(text, token)]
    return [token for token in free if is_rewritable(text, token) and not edited.overlaps(*offsets(token))]


def _suspects(passage: Passage, tokens: Sequence[Token], space: WordSpace) -> list[Suspect]:
    old, new = space.vectors([passage.old.lower(), passage.new.lower()])
    vectors, suspects = space.vectors([token.lower_ for token in tokens]), []
    for token, word in zip(tokens, vectors, strict=True):
        features = describe_word(passage.text, token, passage.mentions)
        features |= {
            "near_old": float(word @ old),
            "near_new": float(word @ new),
            "entities_near": float(old @ new),
            # A text seldom has many stale words, so one that stands behind another is less likely to be.
            "behind_nearest": float((vectors @ (old - new / 2)).max() - word @ (old - new / 2)),
            "slant": abs(float(word @ space.sentiment_axis)) * (not features["noun"]),
        }
        suspects.append(Suspect(token, features, weigh("stale_by_vectors", features)))
    return suspects
