"""Which words signal which label: counted in training, and for sentiment also known beforehand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy

from ...lang.en.cues import is_negator, read_cues
from ...lang.en.lexicon import FUNCTION_WORDS, is_offensive, look_up, valence
from ...lang.en.opposites import senses
from ...lang.en.wordlists import GRUDGING, word_set
from .protocol import Labelled

SENTIMENT = {"positive": 1, "negative": -1}
# What is known beforehand, as log odds of positive against negative.
PLAIN_WORD, WEAK_WORD, NEGATOR, PER_VALENCE = 2.0, 1.0, -1.5, 0.4
# The commonest praise and blame is the least mistakable: so much more for each nat above this log frequency.
PER_COMMONNESS, UNCOMMON = 0.3, -12.0
# What a negation multiplies praise and blame by: "not good" says more than "not bad".
NEGATED_PRAISE, NEGATED_BLAME = -0.8, -0.5
# VADER scores these, but in most texts they are no verdict.
NEUTRAL = word_set("like no want please sure party pretty help play yes yeah fire cut pay share ok thank thanks")
# A word's counts are blended with this many imagined ones, which follow what is known of it or of words of its form.
IMAGINED_COUNTS = 6.0
# A word seen less often is not saved: a smaller model against rare markers.
MIN_COUNT = 2
# How many of the target's markers the language model is asked about, besides its own guesses.
N_WRITTEN = 160
# How far apart two labels' log ratios of praise to blame must be, for them to be taken as sentiment.
SENTIMENT_GAP = 2.0


class Markers:
    def __init__(self, labels: Sequence[str], counts: dict[str, list[int]] | None = None) -> None:
        self.labels = tuple(labels)
        # For each cue, how many texts of each label have it.
        self.counts = counts or {}
        self._polarities = numpy.array([SENTIMENT.get(label.lower(), 0) for label in labels])
        if not self._polarities.any():
            self._polarities = self._inferred_polarities()
        self.knows_sentiment = {1, -1} <= set(self._polarities.tolist())
        self._leans: dict[tuple[int, int], Leans] = {}

    @classmethod
    def count(cls, examples: Iterable[Labelled]) -> "Markers":
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for text, label in examples:
            seen[label].update({cue.feature for cue in read_cues(text)})
        labels = sorted(seen)
        totals = sum(seen.values(), Counter())
        features = sorted(feature for feature, total in totals.items() if total >= MIN_COUNT)
        return cls(labels, {feature: [seen[label][feature] for label in labels] for feature in features})

    def _inferred_polarities(self) -> numpy.ndarray:
        """Labels such as "0" and "1" are sentiment if praise and blame set them far apart."""
        totals = {polarity: numpy.full(len(self.labels), IMAGINED_COUNTS) for polarity in (1, -1)}
        for words in self.counts.keys() & senses().keys():
            if abs(odds := _known_odds(words)) > WEAK_WORD:
                totals[1 if odds > 0 else -1] += self.counts[words]
        tones = numpy.log(totals[1] / totals[-1])
        polarities = numpy.zeros(len(self.labels), dtype=int)
        if len(tones) and numpy.ptp(tones) > SENTIMENT_GAP:
            polarities[[tones.argmax(), tones.argmin()]] = 1, -1
        return polarities

    def __reduce__(self) -> tuple[Any, ...]:
        return Markers, (self.labels, self.counts)

    def toward(self, target: int, source: int) -> "Leans":
        if (target, source) not in self._leans:
            self._leans[target, source] = Leans(self, target, source)
        return self._leans[target, source]

    def polarity(self, label: int) -> int:
        return int(self._polarities[label]) if self.knows_sentiment else 0

    def shares(self, feature: str) -> numpy.ndarray:
        """The probability of each label given the cue, were the labels equally common."""
        if self.knows_sentiment:
            expected = numpy.exp(self._polarities * _known_odds(feature) / 2)
        else:
            expected = self._shares_by_form.get(_form_of(feature), numpy.ones(len(self.labels)))
        counts = IMAGINED_COUNTS * expected / expected.sum()
        if feature in self.counts:
            counts = counts + self._balance * self.counts[feature]
        return counts / counts.sum()

    @cached_property
    def _balance(self) -> numpy.ndarray:
        totals = numpy.array(list(self.counts.values())).reshape(-1, len(self.labels)).sum(0) + 1.0
        return totals.mean() / totals

    @cached_property
    def _shares_by_form(self) -> dict[str, numpy.ndarray]:
        """So that a past tense that training never showed is still known for one."""
        totals: dict[str, numpy.ndarray] = defaultdict(lambda: numpy.full(len(self.labels), 1.0))
        for feature, counts in self.counts.items():
            balanced = self._balance * counts
            totals[_form_of(feature)] += balanced / balanced.sum()
        return dict(totals)


class Leans:
    """How far cues point to a target label and away from a source label, in nats."""

    def __init__(self, markers: Markers, target: int, source: int) -> None:
        self.markers, self.target, self.source = markers, target, source
        self._known: dict[str, float] = {}

    def of(self, feature: str) -> float:
        lean = self._known.get(feature)
        if lean is None:
            shares = self.markers.shares(feature)
            lean = float(numpy.log(shares[self.target] / shares[self.source]))
            # Bounded by the model's vocabulary, however many other words go by.
            if feature in self.markers.counts or feature in senses() or feature in FUNCTION_WORDS:
                self._known[feature] = lean
        return lean

    def total(self, text: str) -> float:
        return sum(self.of(cue.feature) for cue in read_cues(text))

    @cached_property
    def written(self) -> list[str]:
        """The single words that are most typical of the target."""
        counts = self.markers.counts
        words = counts or {word for found in senses().values() for sense in found for word in sense.opposites}
        usable = [word for word in words if word.isalpha() and self.of(word) > 1.5 and not is_offensive(word)]
        usable.sort(key=lambda word: (-(counts[word][self.target] if counts else look_up(word).log_frequency), word))
        return usable[:N_WRITTEN]


def _known_odds(feature: str) -> float:
    words = feature.removeprefix("!")
    if is_negator(words):
        return NEGATOR
    if words in GRUDGING:
        return -WEAK_WORD
    if words in senses():
        commonness = max(0.0, look_up(words).log_frequency - UNCOMMON)
        plain = PLAIN_WORD + PER_VALENCE * abs(valence(words)) + PER_COMMONNESS * commonness
        odds = max((sense.polarity * (WEAK_WORD if sense.is_weak else plain) for sense in senses()[words]), key=abs)
    else:
        odds = 0.0 if words in NEUTRAL else PER_VALENCE * valence(words)
    return odds if words == feature else odds * (NEGATED_PRAISE if odds > 0 else NEGATED_BLAME)


def _form_of(feature: str) -> str:
    return " ".join(sorted(look_up(feature.removeprefix("!")).tags))
