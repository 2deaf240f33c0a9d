"""Which words depended on the original entity, and no longer fit.

Such a word is nearer to the old entity than to the new, has become less likely, and is one that a model would not
copy into a rewrite. Each test costs more than the one before, so it is made only of the words that are still in doubt.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from spacy.tokens import Token

from ....core.edits import Ranges
from ....core.tokens import offsets
from ....english.grammar.rewritable import describe_word, is_place_or_person, is_rewritable
from ....models.causal_lm import CausalLM, Query
from ....models.space import WordSpace
from ...fitted import Features, chance, weigh
from ...passages import Passage

# A word whose chance is lower is let be: stale words missed against time.
IN_DOUBT = 0.03
# The most that one word's log probability counts for.
FLOOR = -15.0


@dataclass
class Suspect:
    passage: Passage
    token: Token
    features: Features
    # The log odds that it is stale, by the last test that was made.
    odds: float = 0.0


def find_suspects(passages: Sequence[Passage], space: WordSpace) -> list[list[Suspect]]:
    """The words that could be rewritten and have not been, tested by their vectors."""
    words = [_untouched(passage) for passage in passages]
    space.prepare(w.lower() for p, own in zip(passages, words, strict=True) for w in (p.old, p.new, *map(str, own)))
    return [_suspects(passage, own, space) for passage, own in zip(passages, words, strict=True)]


def read_suspects(suspects: Sequence[Suspect], judge: CausalLM, in_doubt: float = IN_DOUBT) -> None:
    suspects = [suspect for suspect in suspects if chance(suspect.odds) >= in_doubt]
    found = iter([max(FLOOR, each) for each in judge.score([q for s in suspects for q in _likelihood_queries(s)])])
    for suspect in suspects:
        before, after, with_old, with_new = islice(found, 4)
        suspect.features |= {
            "likelihood": after,
            "fall": before - after,
            "verb_fall": (before - after) * suspect.features["verb"],
            "association": with_new,
            "association_fall": with_old - with_new,
        }
        suspect.odds = weigh("stale_by_likelihood", suspect.features)
    suspects = [suspect for suspect in suspects if chance(suspect.odds) >= in_doubt]
    copies = judge.score([suspect.passage.rewritten(offsets(suspect.token)) for suspect in suspects])
    for suspect, copied in zip(suspects, copies, strict=True):
        # Most words are copied almost surely, and the logarithm tells those apart.
        suspect.features |= {"copied": max(copied, FLOOR), "reluctance": math.log(0.01 - copied)}
        suspect.odds = weigh("stale", suspect.features)


def _likelihood_queries(suspect: Suspect) -> list[Query]:
    passage, token = suspect.passage, suspect.token
    word, versions = token.text if suspect.features["name"] else token.lower_, (passage.original, passage)
    return [*(each.alone(offsets(token)) for each in versions), *(each.association(word) for each in versions)]


def _untouched(passage: Passage) -> list[Token]:
    text = passage.text
    edited = Ranges(e[:2] for e in passage.edits if e.kind != "grammar" or not e.text)
    free = [token for token in passage.span if token.is_alpha and text.is_free(token)]
    if passage.old.islower() and passage.new.islower() and not text.string.islower():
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
        suspects.append(Suspect(passage, token, features, weigh("stale_by_vectors", features)))
    return suspects
