"""Whether a text has a place for the entity at all: is what it replaced a thing of its own sort?"""

from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....core.tokens import span_at
from ....english.grammar.text import Text
from ....english.words.lexicon import look_up
from ....models.causal_lm import Query
from ....models.space import WordSpace, space_of
from ...fitted import Features, chance, weigh
from ...passages import topics
from ..fast.sorts import describe_sorts
from .prompts import SIBLING_PROMPT, sibling

# Below this chance no result would be trusted, so the text is read no further.
HOPELESS = 0.5
# The most that a phrase's log probability counts for.
FLOOR = -22.5
# How far a better place is looked for, in tokens.
NEAR = 30

Swapped = tuple[Request[Text], Candidate]


def describe_places(swaps: Sequence[Swapped], models: Models) -> list[Features]:
    space, pairs = space_of(models["encoder"]), [topics(request, each) for request, each in swaps]
    space.prepare(words.lower() for old, new in pairs for words in (old, new))
    found = models["judge"].score([Query(SIBLING_PROMPT, sibling(new), f" {old}") for old, new in pairs])
    return [
        {
            "sibling": max(log_probability, FLOOR),
            "old_commonness": min((look_up(word).log_frequency for word in old.lower().split()), default=0.0),
            "entities_near": float(space.vector(old.lower()) @ space.vector(new.lower())),
            "passed_over": _passed_over(*swap, space),
            **describe_sorts(old, new),
        }
        for swap, (old, new), log_probability in zip(swaps, pairs, found, strict=True)
    ]


def _passed_over(request: Request[Text], candidate: Candidate, space: WordSpace) -> float:
    """By how much a word of its own kind near the one replaced is more like the entity."""
    if candidate.original is None or len(candidate.swaps) > 1:
        return 0.0
    text, span = request.text, span_at(request.text.doc, candidate.original)
    around = text.doc[max(0, span.start - NEAR) : span.end + NEAR]
    others = [t.lower_ for t in around if t not in span and text.is_content(t) and text.kind(t) == text.kind(span.root)]
    old, new = (words.lower() for words in topics(request, candidate))
    nearness = space.vectors([old, *others]) @ space.vector(new)
    return float(nearness.max() - nearness[0])


def chances_of_place(swaps: Sequence[Swapped], models: Models) -> list[float]:
    return [chance(weigh("place", features)) for features in describe_places(swaps, models)]


def is_hopeless(candidate: Candidate, chance_of_place: float) -> bool:
    """A user who names the words may well mean a far-fetched swap."""
    return chance_of_place < HOPELESS and not candidate.is_named
