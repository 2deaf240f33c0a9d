"""How nearly two nouns are things of one sort, by WordNet. Word vectors can't tell that from being related."""

import math
import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from ....english.words.lexicon import CACHED_WORDS, look_up

# In nats, what each step down a word's list of senses costs.
LATER_SENSE = 0.5


class RankedSense(NamedTuple):
    rank: int
    # From the most general sort to the sense itself.
    sorts: tuple[int, ...]


@cache
def _tree() -> tuple[dict[str, list[RankedSense]], Counter[int]]:
    """Each word's senses, and how many senses each sort holds. In the file, brackets hold a sort; a digit is a rank."""
    listing = re.sub(r"#.*", "", files(__package__).joinpath("sorts.txt").read_text(encoding="utf-8"))
    senses: dict[str, list[RankedSense]] = defaultdict(list)
    sizes: Counter[int] = Counter()
    path: tuple[int, ...] = ()
    for number, (bracket, word, rank) in enumerate(re.findall(r"([()])|([a-z]+)(\d?)", listing)):
        if bracket == "(":
            path = (*path, number)
            sizes.update(path)
        elif bracket:
            path = path[:-1]
        else:
            senses[word].append(RankedSense(int(rank or 0), path))
    return dict(senses), sizes


def _senses(noun: str) -> list[RankedSense]:
    senses, word = _tree()[0], noun.lower().rpartition(" ")[2]
    forms = (look_up(word).tags.get("NNS", word), word, word.removesuffix("s"))
    return next((senses[form] for form in forms if form in senses), [])


@lru_cache(CACHED_WORDS)
def describe_sorts(old: str, new: str) -> dict[str, float]:
    """`kinship` is Resnik's similarity: the narrower the sort that holds both, the more."""
    pairs = [(first, second) for first in _senses(old) for second in _senses(new)]
    if not pairs:
        return {"is_unsorted": 1.0, "kinship": 0.0, "is_wider": 0.0}
    sizes = _tree()[1]
    return {
        "is_unsorted": 0.0,
        "kinship": max(
            math.log(sizes[0] / min(sizes[sort] for sort in {*first.sorts} & {*second.sorts}))
            - LATER_SENSE * (first.rank + second.rank)
            for first, second in pairs
        ),
        "is_wider": any(first.sorts[-1] in second.sorts[:-1] for first, second in pairs),
    }
