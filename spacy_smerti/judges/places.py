"""Whether a text has a place for the entity at all: is what it replaced a thing of its own sort?"""

from collections.abc import Sequence

from ..core.candidates import Candidate, Models, Request
from ..lang.types import Source
from ..models.causal_lm import Query
from ..models.space import space_of
from .fitted import Features, chance, weigh
from .passages import topics

# Below this chance no result would be trusted, so the text is read no further.
HOPELESS = 0.5
# The most that a phrase's log probability counts for.
FLOOR = -22.5

Swapped = tuple[Request[Source], Candidate]


def describe_places(swaps: Sequence[Swapped], models: Models) -> list[Features]:
    space, pairs = space_of(models["encoder"]), [(request.text.lang, *topics(request, each)) for request, each in swaps]
    space.prepare(words.lower() for _, old, new in pairs for words in (old, new))
    found = models["judge"].score(
        [Query(lang.SIBLING_PROMPT, lang.sibling(new), f" {old}") for lang, old, new in pairs]
    )
    return [
        {
            "sibling": max(log_probability, FLOOR),
            "old_commonness": min((lang.look_up(word).log_frequency for word in old.lower().split()), default=0.0),
            "entities_near": float(space.vector(old.lower()) @ space.vector(new.lower())),
            **lang.describe_sorts(old, new),
        }
        for (lang, old, new), log_probability in zip(pairs, found, strict=True)
    ]


def chances_of_place(swaps: Sequence[Swapped], models: Models) -> list[float]:
    return [chance(weigh("place", features)) for features in describe_places(swaps, models)]


def is_hopeless(candidate: Candidate, chance_of_place: float) -> bool:
    """A user who names the words may well mean a far-fetched swap."""
    return chance_of_place < HOPELESS and not candidate.is_named
