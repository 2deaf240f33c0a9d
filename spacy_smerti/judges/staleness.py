"""Which words depended on the original entity, and no longer fit.

Such a word is nearer to the old entity than to the new, has become less likely, and is one that a model would not
copy into a rewrite. Each test costs more than the one before, so it is made only of the words that are still in doubt.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Token

from ..core.edits import Ranges
from ..core.tokens import offsets
from ..models.causal_lm import CausalLM
from ..models.space import WordSpace
from .fitted import Features, chance, weigh
from .passages import Passage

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
    return [[_suspect(passage, token, space) for token in own] for passage, own in zip(passages, words, strict=True)]


def read_suspects(suspects: Sequence[Suspect], judge: CausalLM, in_doubt: float = IN_DOUBT) -> None:
    suspects = [suspect for suspect in suspects if chance(suspect.odds) >= in_doubt]
    asked = [(suspect.passage, offsets(suspect.token)) for suspect in suspects]
    found = judge.score([each.alone(where) for passage, where in asked for each in (passage.original, passage)])
    for suspect, before, after in zip(suspects, found[::2], found[1::2], strict=True):
        fall = max(before, FLOOR) - max(after, FLOOR)
        suspect.features |= {
            "likelihood": max(after, FLOOR),
            "fall": fall,
            "early_fall": fall * suspect.features["earlier"],
        }
        suspect.odds = weigh("stale_by_likelihood", suspect.features)
    suspects = [suspect for suspect in suspects if chance(suspect.odds) >= in_doubt]
    for suspect, copied in zip(
        suspects, judge.score([s.passage.rewritten(offsets(s.token)) for s in suspects]), strict=True
    ):
        suspect.features |= copy_features(copied)
        suspect.odds = weigh("stale", suspect.features)


def copy_features(log_probability: float) -> Features:
    # Most words are copied almost surely, and the logarithm tells those apart.
    return {"copied": max(log_probability, FLOOR), "reluctance": math.log(0.01 - log_probability)}


def _untouched(passage: Passage) -> list[Token]:
    text = passage.text
    edited = Ranges(e[:2] for e in passage.edits if e.kind != "grammar" or not e.text)
    free = (token for token in passage.span if token.is_alpha and text.is_free(token))
    return [token for token in free if text.lang.is_rewritable(text, token) and not edited.overlaps(*offsets(token))]


def _suspect(passage: Passage, token: Token, space: WordSpace) -> Suspect:
    word, old, new = space.vectors([token.lower_, passage.old.lower(), passage.new.lower()])
    features = {
        **passage.text.lang.describe_word(passage.text, token, passage.mentions),
        "near_old": float(word @ old),
        "near_new": float(word @ new),
        "entities_near": float(old @ new),
    }
    return Suspect(passage, token, features, weigh("stale_by_vectors", features))
