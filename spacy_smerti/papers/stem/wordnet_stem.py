"""NWN-STEM and GWN-STEM (after Yao et al., 2017): words near the RE in WordNet give way to words seen beside it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...core.candidates import Candidate, Request
from ...english.words.readings import likeliest_kind
from ...english.words.wordlists import PLURAL_TAGS
from .lines import Line, commonest_kinds, runs_of, words_of
from .stem_method import UNSUPPORTED, Method, exchanged, substitute
from .wordnet import POS_OF_KIND, find_wordnet, load_wordnet, sense, similarity

# The paper's numbers. MINsim is given for the two rates that it stands for.
POOL_SIMILARITY = 0.1
LOW_RATE, HIGH_RATE = 0.2, 0.4
MIN_SIMILARITY = {"noun": (0.075, 0.0), "verb": (0.1, 0.0)}
# Pools are kept for this many entities: memory against building one again.
CACHED_POOLS = 1024


class WordNetStem(Method):
    library = "nltk"

    def __init__(self, *, general: bool, stand_ins: Mapping[str, str]) -> None:
        super().__init__()
        self._entity_kinds = ("noun", "verb") if general else ("noun",)
        self._replaced_kinds = ("noun", "verb", "adjective") if general else ("noun",)
        self._stand_ins = {name.lower(): title.lower() for name, title in stand_ins.items()}

    def check_installed(self) -> None:
        super().check_installed()
        find_wordnet()

    def learn(self, lines: Sequence[Line], seed: int) -> dict[str, Any]:
        uses = [[(word.lower, word.kind) for word in words_of(line)] for line in lines]
        return {
            "kinds": commonest_kinds(use for line in uses for use in line),
            "lines": [" ".join(f"{word}/{kind}" for word, kind in line if kind in POS_OF_KIND) for line in uses],
        }

    def prepare(self, learnt: dict[str, Any]) -> None:
        load_wordnet()
        self._kinds: dict[str, str] = learnt["kinds"]
        self._lines_with: dict[str, list[str]] = defaultdict(list)
        for line in learnt["lines"]:
            for word in {use.partition("/")[0] for use in line.split()}:
                self._lines_with[word].append(line)
        self._pools: dict[str, dict[str, list[str]]] = {}

    def exchange(self, request: Request) -> Candidate:
        entity, rate = request.goal.lower(), request.settings.mask_rate
        kind = self._kinds.get(entity) or likeliest_kind(entity)
        if kind not in self._entity_kinds or entity not in self._lines_with or not LOW_RATE <= rate <= HIGH_RATE:
            return UNSUPPORTED
        if sense(self._known_as(entity, kind), kind) is None:
            return UNSUPPORTED
        pools, threshold = self._pools_for(entity, kind), MIN_SIMILARITY[kind][rate == HIGH_RATE]
        edits = []
        for word in words_of(runs_of(request.text)):
            if word.tag in PLURAL_TAGS or not pools.get(word.kind):
                continue
            if self._similarity(entity, kind, word.lower, word.kind) <= threshold:
                continue
            # Of equally similar words, the old one stays, or else the commonest wins.
            new = max(
                pools[word.kind],
                key=lambda other: (self._similarity(word.lower, word.kind, other, word.kind), other == word.lower),
            )
            if new == entity != word.lower:
                edits.append(substitute(request.text, [word], request.goal, "entity"))
            elif new != word.lower:
                edits.append(substitute(request.text, [word], new, "fill"))
        return exchanged(edits)

    def _pools_for(self, entity: str, entity_kind: str) -> dict[str, list[str]]:
        """For each part of speech, the words that share a line with the entity and are like it, commonest first."""
        if entity not in self._pools:
            if len(self._pools) >= CACHED_POOLS:
                self._pools.clear()
            pools = self._pools[entity] = {kind: [] for kind in self._replaced_kinds}
            for use, _ in Counter(use for line in self._lines_with[entity] for use in line.split()).most_common():
                word, kind = use.split("/")
                if kind in pools and self._similarity(entity, entity_kind, word, kind) > POOL_SIMILARITY:
                    pools[kind].append(word)
        return self._pools[entity]

    def _known_as(self, word: str, kind: str) -> str:
        return self._stand_ins[word] if word in self._stand_ins and sense(word, kind) is None else word

    def _similarity(self, word: str, kind: str, other: str, other_kind: str) -> float:
        return similarity(self._known_as(word, kind), kind, self._known_as(other, other_kind), other_kind)
