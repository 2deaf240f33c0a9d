"""New versions of a labelled text: drawing the swaps for each, and checking that its labels are still true."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from numbers import Real
from typing import Any

from spacy.tokens import Doc, Span

from ..core.alignment import carry_over
from ..core.edits import Edit, Offsets
from ..core.errors import SmertiError
from ..core.settings import Settings
from ..core.swaps import MAX_SWAPS, Swap, plain_swaps, read_swaps
from ..core.tokens import offsets
from ..english.grammar.phrase_forms import bare_phrase, shortenings
from ..files.docbins import pack_doc
from .driver import FIXED_SPANS
from .entity_pool import EntityPool, Replaceable, Replacement, find_sites, labelled_spans
from .task_kinds import Order


def swapping_settings(min_score: float, preset: str | None) -> dict[str, Any]:
    """For the pipeline. Nothing is filled, as nobody knows the label of a new word."""
    settings = {"mask_rate": 0, "min_score": min_score, "protect": {"spans": [FIXED_SPANS]}}
    settings |= {} if preset is None else {"preset": preset}
    Settings(**settings)  # type: ignore[arg-type]
    return settings


@dataclass(frozen=True)
class Versions:
    """A text's versions depend on it and these settings alone, not on its place in the corpus."""

    pool: EntityPool
    n_variants: int = 1
    share: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        Settings(n_variants=self.n_variants, seed=self.seed)
        if isinstance(self.share, bool) or not isinstance(self.share, Real) or not 0 < self.share <= 1:
            raise SmertiError(
                f"share is {self.share!r}. Give the share of a text's entities to replace: over 0, up to 1."
            )

    def orders(self, gold: Doc) -> list[Order]:
        """An order for each distinct set of swaps, of which a small pool may allow fewer than `n_variants`."""
        rng = random.Random(f"{self.seed} {gold.text}")
        sites = find_sites(gold)
        present = {bare_phrase(site.span.text) for site in sites}
        offers = [(own, others) for own in _things(sites) if (others := self._others(own[0], present, rng))]
        drawn: list[list[Swap]] = []
        for turn in range(self.n_variants):
            swaps = _swaps(rng.sample(offers, ceil(self.share * len(offers))), turn)
            if swaps and swaps not in drawn:
                drawn.append(swaps)
        packed = pack_doc(gold) if drawn else None
        return [Order(gold.text, {"swaps": plain_swaps(swaps)}, packed, _fixed(sites, swaps)) for swaps in drawn]

    def _others(self, site: Replaceable, present: set[str], rng: random.Random) -> list[Replacement]:
        """None is in the text already, as two things would then become one. Spares allow for that, and for `_swaps`."""
        entries = self.pool.sample(site, self.n_variants + 2 * min(len(present), MAX_SWAPS), rng)
        return [entry for entry in entries if bare_phrase(entry.entity) not in present]


def _things(sites: Sequence[Replaceable]) -> list[list[Replaceable]]:
    """The mentions of each thing. A name's short forms are left out, since they follow its swap."""
    mentions: dict[tuple, list[Replaceable]] = defaultdict(list)
    for site in sites:
        mentions[site.labels, bare_phrase(site.span.text)].append(site)
    short = {(site.labels, words) for site in sites for words in shortenings(site.span.text)}
    return [own for key, own in mentions.items() if key not in short]


def _names(entity: str) -> set[str]:
    return {bare_phrase(entity), *shortenings(entity)}


def _swaps(offers: Sequence[tuple[list[Replaceable], list[Replacement]]], turn: int) -> list[Swap]:
    """Each thing takes its entities in turn, so that versions differ as far as they can."""
    swaps: list[Swap] = []
    taken = set()
    for mentions, entries in offers:
        first = turn % len(entries)
        entry = next((each for each in [*entries[first:], *entries[:first]] if each not in taken), None)
        if entry and len(swaps) + len(mentions) <= MAX_SWAPS:
            taken.add(entry)
            swaps += [Swap(span.text, entry.entity, entry.pronouns, span.start_char) for span, _ in mentions]
    return sorted(swaps, key=lambda swap: swap.start or 0)


def _fixed(sites: Sequence[Replaceable], swaps: Sequence[Swap]) -> list[Offsets]:
    """A labelled span that is no mention of a swapped thing stays, whatever it is spelt like."""
    starts = {swap.start for swap in swaps}
    free = {(labels, name) for span, labels in sites if span.start_char in starts for name in _names(span.text)}
    return [offsets(span) for span, labels in sites if (labels, bare_phrase(span.text)) not in free]


def labelled_version(gold: Doc, order: Order, edits: Sequence[Edit]) -> Doc | None:
    """The edited text with all of `gold`'s labels; `None` if one would be lost, or lie on words that it doesn't fit."""
    entities = {swap.start: swap.new for swap in read_swaps(order.settings["swaps"])}
    new_gold = carry_over(gold, edits, *entities.values())
    old_spans, new_spans = labelled_spans(gold), labelled_spans(new_gold)
    if len(old_spans) != len(new_spans):
        return None
    names = {name for entity in entities.values() for name in _names(entity)}
    sites = {offsets(site.span) for site in find_sites(gold)}

    def is_true(old: Span, new: Span) -> bool:
        # A span around others, such as a clause, is meant to change with them.
        if offsets(old) not in sites:
            return True
        if entity := entities.get(old.start_char):
            return bare_phrase(new.text) == bare_phrase(entity)
        return bare_phrase(new.text) in names or bare_phrase(new.text) == bare_phrase(old.text)

    return new_gold if all(map(is_true, old_spans, new_spans)) else None
