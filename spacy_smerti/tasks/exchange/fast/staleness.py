"""Which words depended on the original entity, by their vectors: they are nearer to it than to the new one."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Token

from ....core.edits import Ranges
from ....core.tokens import offsets
from ....english.grammar.rewritable import describe_word, is_place_or_person, is_proper, is_rewritable
from ....models.space import WordSpace
from ...fitted import Features, weigh
from ...passages import Passage


@dataclass
class Suspect:
    token: Token
    features: Features
    # The log odds that it is stale.
    odds: float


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
