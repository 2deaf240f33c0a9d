"""Which of an infiller's guesses may fill a gap, and which of those leads toward the new entity."""

from collections.abc import Iterator

import numpy

from ....core.candidates import Request
from ....english.grammar.text import Text
from ....english.words.inflection import plural_of
from ....english.words.lexicon import FUNCTION_WORDS, carries_sentiment, frequency, is_offensive, look_up
from ....english.words.readings import likeliest_kind, suits_tag
from ....models.protocol import Guesses
from ....models.space import WordSpace
from ..draft import Draft, Fill, Gap
from ..gaps import original_words
from .fit import log_fit
from .related_words import MAX_SLANT

# The similarities of two entities that lie far apart, and near together.
FAR, NEAR = 0.15, 0.35
# What a fill's cosine with each of three things is worth, in nats. Together they are the analogy
# "old word - old entity + new entity": a higher pull adapts more, and reads worse. The pull toward the
# new entity grows with its distance from the old, since the model knows best how to make a small change.
TOWARD_NEAR_ENTITY, TOWARD_FAR_ENTITY = 8.0, 28.0
# Words close to an adjective tend to repeat it, as in "a tiny miniature", so its pull is weaker and ends sooner.
ADJECTIVE_PULL, ADJECTIVE_SYNONYM = 0.7, 0.35
TOWARD_OLD_WORD = 5.0
AWAY_FROM_ORIGINAL = 6.0
# Closer than this to the entity is a synonym, and earns no more. After a small change it costs: "the movie's film".
SYNONYM = 0.6
LEEWAY = 0.05
ECHO = 15.0
# The old word can't earn its full likeness to itself, or it would always stay.
OLD_WORD_LIKENESS = 0.45
# How far a word's plain commonness is discounted, so that "thing" doesn't beat "rice".
COMMONNESS = 0.5
# A word's fluency is how many nats likelier it is in the gap than anywhere. A fill needs at least the first
# figure, and as much as the old word up to the second: fewer odd fills against fewer fills.
MIN_FLUENCY, AMPLE_FLUENCY = 2.0, 3.0
# Past this, more fluency is only a sign of a rarer word.
FULL_FLUENCY = 7.5
MIN_LOG_PROB = -7.5
# Unless the old word no longer fits at all, a fill must be this much closer to the entity.
MIN_APPROACH = 0.03
# What a fill must gain before a noun, an adjective or a verb is changed: meaning kept against adaptation.
INERTIA = {"noun": 0.5, "adjective": 1.5, "verb": 2.0}
# For variants after the first: how much chance enters, and how much worse than the old word a fill may be.
VARIANT_NOISE = 1.0
VARIANT_ALLOWANCE = 2.0


def distance(request: Request[Text], space: WordSpace) -> float:
    """How far the text's topic moves: 0 from "book" to "magazine", 1 from "book" to "pizza"."""
    old, new = original_words(request) or request.goal.lower(), request.goal.lower()
    similarity = float(space.vector(old) @ space.vector(new))
    # Plurals bring out the noun in a word such as "train".
    plurals = [plural for word in (old, new) if (plural := plural_of(word))]
    if len(plurals) == 2 and all(plural in space.known for plural in plurals):
        similarity = max(similarity, float(space.known[plurals[0]] @ space.known[plurals[1]]))
    return float(numpy.interp(similarity, (FAR, NEAR), (1, 0)))


class Steering:
    """Scores the fills of one draft."""

    def __init__(self, draft: Draft, space: WordSpace) -> None:
        self.draft, self.space = draft, space
        request = draft.request
        entity = request.goal.lower()
        self.entity = space.vector(entity)
        self.original = space.vector(original_words(request) or entity)
        is_adjective = likeliest_kind(request.goal) == "adjective"
        self.distance = distance(request, space) * (ADJECTIVE_PULL if is_adjective else 1)
        self._closest = ADJECTIVE_SYNONYM if is_adjective else 1.0
        self._toward_entity = TOWARD_NEAR_ENTITY + self.distance * (TOWARD_FAR_ENTITY - TOWARD_NEAR_ENTITY)
        self._stems = tuple(word[: max(4, len(word) - 2)] for word in entity.split() if word not in FUNCTION_WORDS)
        self._used = {lemma for word in [*request.text.lower, *entity.split()] for lemma in look_up(word).lemmas}

    def direction(self, gap: Gap) -> numpy.ndarray:
        old = self.space.vector(gap.old.lower())
        return self._toward_entity * self.entity + TOWARD_OLD_WORD * old - AWAY_FROM_ORIGINAL * self.original

    def pull(self, vectors: numpy.ndarray, gap: Gap) -> numpy.ndarray:
        old = self.space.vector(gap.old.lower())
        # After a small change, a fill should be as close to the new entity as the old word was to the old one.
        ideal = float(numpy.interp(self.distance, (0, 1), (old @ self.original + LEEWAY, SYNONYM)))
        ideal = min(ideal, self._closest)
        closeness = vectors @ self.entity
        return (
            self._toward_entity * numpy.minimum(closeness, ideal)
            - ECHO * (1 - self.distance) * numpy.maximum(0, closeness - ideal)
            + TOWARD_OLD_WORD * numpy.minimum(vectors @ old, OLD_WORD_LIKENESS)
            - AWAY_FROM_ORIGINAL * (vectors @ self.original)
        )

    def weigh_old_words(self, gap: Gap, guesses: Guesses) -> None:
        log_prob, log_frequency = (
            log_fit(gap.head.text, guesses, self.space),
            look_up(gap.head.lower_).log_frequency,
        )
        pull = float(self.pull(self.space.vectors([gap.old.lower()]), gap)[0])
        gap.keep_fluency = min(log_prob - log_frequency, FULL_FLUENCY)
        gap.keep_score = log_prob - COMMONNESS * log_frequency + pull
        gap.keep_score += INERTIA.get(self.draft.request.text.kind(gap.head) or "", 0.0)
        gap.keep_score -= 0.0 if self.draft.noise is None else VARIANT_ALLOWANCE

    def ranked(self, gap: Gap, guesses: Guesses) -> Iterator[Fill]:
        """The guesses that gain over the old words, best first."""
        options = self._plausible(gap, guesses)
        if not options:
            return
        words = list(options)
        vectors = self.space.vectors(words)
        log_probs = numpy.array(list(options.values()))
        log_frequencies = numpy.log([frequency(option.rpartition(" ")[2]) for option in words])
        fluencies = numpy.minimum(log_probs - log_frequencies, FULL_FLUENCY)
        gains = log_probs - COMMONNESS * log_frequencies + self.pull(vectors, gap) - gap.keep_score
        is_good = (gains > 0) & (fluencies > min(max(gap.keep_fluency, MIN_FLUENCY), AMPLE_FLUENCY))
        is_good &= abs(vectors @ self.space.sentiment_axis) < MAX_SLANT
        if gap.keep_fluency > 0:
            heading = self.entity - (1 - self.distance) * self.original
            is_good &= (vectors - self.space.vector(gap.old.lower())) @ heading > MIN_APPROACH
        good = numpy.flatnonzero(is_good)
        noise = 0.0 if self.draft.noise is None else VARIANT_NOISE * self.draft.noise.gumbel(size=len(good))
        # The dictionary is slow, so it is asked last, and only until enough words pass.
        for index in good[numpy.argsort(-(gains[good] + noise), kind="stable")]:
            if self.may_fill(words[index], gap):
                yield Fill(words[index], float(gains[index]), float(fluencies[index]) - gap.keep_fluency)

    def _plausible(self, gap: Gap, guesses: Guesses) -> Guesses:
        options: Guesses = {}
        for guess, log_prob in guesses.items():
            if log_prob <= MIN_LOG_PROB:
                continue
            # In the middle of a sentence, a capital marks a name.
            words = guess if gap.case == "as_given" else guess.lower()
            is_usable = words in self.space.known or (words.islower() and self.may_fill(words, gap))
            if is_usable and log_prob > options.get(words, -numpy.inf):
                options[words] = log_prob
        return options

    def take(self, gap: Gap, fill: Fill) -> None:
        gap.fill = fill
        self._used.update(lemma for word in fill.words.split() for lemma in look_up(word).lemmas)

    def is_new(self, word: str, gap: Gap) -> bool:
        """Neither the text nor another fill has it, and it is no echo of the entity."""
        is_free = look_up(word).lemmas.isdisjoint(self._used)
        return is_free and not word.startswith(self._stems) and word not in gap.spent

    def may_fill(self, words: str, gap: Gap) -> bool:
        if not suits_tag(words, gap.tag) or not all(map(self._is_safe, words.split())):
            return False
        return all(word in FUNCTION_WORDS or self.is_new(word, gap) for word in words.split())

    def _is_safe(self, word: str) -> bool:
        """A fill brings no sentiment, negation or obscenity of its own."""
        return word.isalpha() and not carries_sentiment(word) and not is_offensive(word)
