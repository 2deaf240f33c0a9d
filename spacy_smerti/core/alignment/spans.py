"""Where an old span lies in the new text, and what has become of its words."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate

from spacy.tokens import Doc

from ..tokens import ARTICLES, DETERMINERS, POSSESSIVE_ENDINGS
from .tokens import Link


class Fate(Enum):
    SAME = auto()  # Its words stand, but for repairs of grammar.
    REPLACED = auto()  # It was the original entity, and is now the new one.
    REWORDED = auto()  # Its ends are known, and some of its words stand.
    LOST = auto()  # An edit crosses one of its ends, or none of its words stands.


class SpanMap:
    """Follows spans through links. Running totals make a long span cost no more than a short one."""

    def __init__(self, doc: Doc, new_doc: Doc, links: Sequence[Link]) -> None:
        self._new_doc = new_doc
        self._links = links
        self._words = [token.text.lower() for token in doc]
        self._link_of = [index for index, link in enumerate(links) for _ in link.old]
        self._rewritten = [0, *accumulate(_is_rewritten(link) for link in links)]
        self._standing = [0, *accumulate(self._has_standing_word(link) for link in links)]

    def follow(self, start: int, end: int) -> tuple[range, Fate]:
        """The new tokens that the old tokens from `start` to `end` became; for a lost span, all that it may be in."""
        if start == end:
            return self._follow_point(start)
        first, last = self._link_of[start], self._link_of[end - 1]
        tokens = self._new_tokens(first, last)
        if not tokens or self._crosses_start(self._links[first], start) or self._links[last].old.stop > end:
            return tokens, Fate.LOST
        if self._rewritten[last + 1] == self._rewritten[first]:
            return tokens, Fate.SAME
        if self._is_the_entity(first, last):
            return tokens, Fate.REPLACED
        return tokens, Fate.REWORDED if self._standing[last + 1] > self._standing[first] else Fate.LOST

    def _follow_point(self, index: int) -> tuple[range, Fate]:
        if index == len(self._words):
            return range(len(self._new_doc), len(self._new_doc)), Fate.SAME
        link = self._links[self._link_of[index]]
        return (link.new[:0], Fate.SAME) if link.old.start == index else (link.new, Fate.LOST)

    def _new_tokens(self, first: int, last: int) -> range:
        start, stop = self._links[first].new.start, self._links[last].new.stop
        # A word deleted at an end may leave its space behind.
        while start < stop and not self._links[first].new and self._new_doc[start].is_space:
            start += 1
        while start < stop and not self._links[last].new and self._new_doc[stop - 1].is_space:
            stop -= 1
        return range(start, stop)

    def _crosses_start(self, link: Link, start: int) -> bool:
        """An entity that brings its own determiner takes the old one in, and that is no crossing."""
        before = range(link.old.start, start)
        return bool(before) and not (link.kind == "entity" and self._only(before, DETERMINERS))

    def _is_the_entity(self, first: int, last: int) -> bool:
        """Some annotation schemes put "the" and "'s" inside an entity."""
        links = self._links
        while first < last and not _is_rewritten(links[first]) and self._only(links[first].old, ARTICLES):
            first += 1
        while first < last and not _is_rewritten(links[last]) and self._only(links[last].old, POSSESSIVE_ENDINGS):
            last -= 1
        return first == last and links[first].kind == "entity" and bool(links[first].new)

    def _only(self, tokens: range, words: frozenset[str]) -> bool:
        return all(self._words[i] in words or self._words[i].isspace() for i in tokens)

    def _has_standing_word(self, link: Link) -> bool:
        if _is_rewritten(link) or not link.new:
            return False
        words = {self._words[i] for i in link.old} - ARTICLES - POSSESSIVE_ENDINGS
        return any(map(str.isalnum, "".join(words)))


def _is_rewritten(link: Link) -> bool:
    return link.kind in ("entity", "fill")
