"""Which words signal which label: counted in training, and for sentiment also known beforehand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy

from ...english.grammar.cues import read_cues
from ...english.grammar.opinions import POLARITY_OF_LABEL, form_of, known_odds, plain_polarity
from ...english.words.lexicon import FUNCTION_WORDS, is_offensive, look_up
from ...english.words.opposites import senses
from .protocol import Labelled

# A word's counts are blended with this many imagined ones, which follow what is known of it or of words of its form.
IMAGINED_COUNTS = 6.0
# A word seen less often is not saved: a smaller model against rare markers.
MIN_COUNT = 2
# How many of the target's markers the language model is asked about, besides its own guesses.
N_WRITTEN = 160
# How far apart two labels' log ratios of praise to blame must be, for them to be taken as sentiment.
SENTIMENT_GAP = 2.0


class Markers:
    def __init__(self, labels: Sequence[str], counts: dict[str, list[int]]) -> None:
        self.labels = tuple(labels)
        # For each cue, how many texts of each label have it.
        self.counts = counts
        self._polarities = numpy.array([POLARITY_OF_LABEL.get(label.lower(), 0) for label in labels])
        if not self._polarities.any():
            self._polarities = self._inferred_polarities()
        self.knows_sentiment = {1, -1} <= set(self._polarities.tolist())
        self._scores: dict[tuple[int, int], MarkerScores] = {}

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
        for words, counts in self.counts.items():
            if polarity := plain_polarity(words):
                totals[polarity] += counts
        tones = numpy.log(totals[1] / totals[-1])
        polarities = numpy.zeros(len(self.labels), dtype=int)
        if len(tones) and numpy.ptp(tones) > SENTIMENT_GAP:
            polarities[[tones.argmax(), tones.argmin()]] = 1, -1
        return polarities

    def __reduce__(self) -> tuple[Any, ...]:
        return Markers, (self.labels, self.counts)

    def toward(self, target: int, source: int) -> "MarkerScores":
        if (target, source) not in self._scores:
            self._scores[target, source] = MarkerScores(self, target, source)
        return self._scores[target, source]

    def polarity(self, label: int) -> int:
        return int(self._polarities[label]) if self.knows_sentiment else 0

    def shares(self, feature: str) -> numpy.ndarray:
        """The probability of each label given the cue, were the labels equally common."""
        if self.knows_sentiment:
            expected = numpy.exp(self._polarities * known_odds(feature) / 2)
        else:
            expected = self._shares_by_form.get(form_of(feature), numpy.ones(len(self.labels)))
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
            totals[form_of(feature)] += balanced / balanced.sum()
        return dict(totals)


class MarkerScores:
    """How far cues point to a target label and away from a source label, in nats."""

    def __init__(self, markers: Markers, target: int, source: int) -> None:
        self.markers, self.target, self.source = markers, target, source
        self._known: dict[str, float] = {}

    def of(self, feature: str) -> float:
        score = self._known.get(feature)
        if score is None:
            shares = self.markers.shares(feature)
            score = float(numpy.log(shares[self.target] / shares[self.source]))
            # Bounded by the model's vocabulary, however many other words go by.
            if feature in self.markers.counts or feature in senses() or feature in FUNCTION_WORDS:
                self._known[feature] = score
        return score

    def total(self, text: str) -> float:
        return sum(self.of(cue.feature) for cue in read_cues(text))

    @cached_property
    def written(self) -> list[str]:
        """The single words that are most typical of the target."""
        counts = self.markers.counts
        words = counts or {word for found in senses().values() for sense in found for word in sense.opposites}
        usable = [word for word in words if word.isalpha() and self.of(word) > 1.5 and not is_offensive(word)]
        commonness = {word: counts[word][self.target] if counts else look_up(word).log_frequency for word in usable}
        return sorted(usable, key=lambda word: (-commonness[word], word))[:N_WRITTEN]
