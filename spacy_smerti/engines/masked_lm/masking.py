"""Step two: mask the words that depended on the original entity."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Token

from ...core.candidates import Candidate, Models, Request
from ...lang.types import Source
from ...models.space import WordSpace, space_of
from ..common.gaps import (
    budget,
    free_words,
    mention_spans,
    original_span,
    original_words,
    prepare_words,
    threshold_for,
    with_gaps,
)

# How related a noun must be to the original entity, at each mask rate; unrelated words score about 0. The further
# the new entity is from the old, the more of the text has to change with it.
NEAR_THRESHOLDS = (0.25, 0.2, 0.12, 0.05)
FAR_THRESHOLDS = (0.1, 0.03, -0.12, -0.25)
# The similarities of the two entities at which those apply.
FAR, NEAR = 0.15, 0.35
# The share of that distance that counts for a verb or an adjective, which leaves the text about the same things.
PREDICATE_REACH = 0.7
# How much closer to the old entity than to the new a word must be, and how much of that a far entity waives.
MIN_PREFERENCE = 0.06
PREFERENCE_WAIVED = 0.35
# Verbs and adjectives carry what the text says, so they need this much more.
PREDICATE_MARGIN = 0.05
# Added for a word that the parse ties to a mention, as in "ate a banana".
SYNTAX_BONUS = 0.25
# A word this far along the sentiment axis is praise or blame, whatever the word list says.
MAX_SLANT = 0.15


class RelatedWords:
    needs = ("encoder",)

    def propose(self, requests: Sequence[Request[Source]], models: Models) -> list[list[Candidate]]:
        space = space_of(models["encoder"])
        maskable = [[t for t in free_words(r) if r.text.lang.is_plain_word(r.text, t)] for r in requests]
        prepare_words(space, requests, maskable)
        return [
            [
                with_gaps(
                    request, _dependent_words(request, tokens, space) if tokens else [], request.text.lang.is_compound
                )
            ]
            for request, tokens in zip(requests, maskable, strict=True)
        ]


def distance(request: Request[Source], space: WordSpace) -> float:
    """How far the text's topic moves: 0 from "book" to "magazine", 1 from "book" to "pizza"."""
    old, new = original_words(request) or request.goal.lower(), request.goal.lower()
    similarity = float(space.vector(old) @ space.vector(new))
    # Plurals bring out the noun in a word such as "train".
    plurals = [plural for word in (old, new) if (plural := request.text.lang.plural_of(word))]
    if len(plurals) == 2 and all(plural in space.known for plural in plurals):
        similarity = max(similarity, float(space.known[plurals[0]] @ space.known[plurals[1]]))
    return float(numpy.interp(similarity, (FAR, NEAR), (1, 0)))


def _dependent_words(request: Request[Source], tokens: list[Token], space: WordSpace) -> list[Token]:
    vectors = space.vectors([token.lower_ for token in tokens])
    to_old, to_new = vectors @ space.vector(original_words(request)), vectors @ space.vector(request.goal.lower())
    original, mentions = original_span(request), mention_spans(request)
    # With no mention, an adjective went before the noun `original`.
    tied = (
        {index for mention in mentions for index in request.text.lang.tied_to(mention)}
        if mentions
        else {t.i for t in original or ()}
    )
    moved = distance(request, space)
    scores = to_old + moved * SYNTAX_BONUS * numpy.array([token.i in tied for token in tokens])
    scores -= PREDICATE_MARGIN * numpy.array([request.text.kind(token) != "noun" for token in tokens])
    near, far = threshold_for(request, NEAR_THRESHOLDS), threshold_for(request, FAR_THRESHOLDS)
    reach = moved * (1.0 if request.text.lang.likeliest_kind(request.goal) == "noun" else PREDICATE_REACH)
    is_dependent = scores > near + reach * (far - near)
    if request.settings.similarity_threshold is None:
        # A word that suits the new entity as well as the old has no need to change.
        is_dependent &= to_old - to_new > MIN_PREFERENCE - moved * PREFERENCE_WAIVED
    is_dependent &= abs(vectors @ space.sentiment_axis) < MAX_SLANT
    ranked = numpy.argsort(-scores.round(4), kind="stable")
    return [tokens[index] for index in ranked if is_dependent[index]][: budget(request)]
