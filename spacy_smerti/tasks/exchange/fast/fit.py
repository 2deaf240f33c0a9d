"""How well a word suits a gap, read from an infiller's guesses."""

import math
from itertools import islice

import numpy

from ....models.protocol import Guesses
from ....models.space import WordSpace

# How fast a guess's vote for a word fades with their distance: lower is smoother, and vaguer.
FADING = 7.0
# The likeliest guesses that may vote.
N_VOTERS = 60
UNHEARD_OF = -16.0


def log_fit(word: str, guesses: Guesses, space: WordSpace) -> float:
    """The word's log probability; where the model could not give it, an estimate from similar guesses."""
    known = [guesses[form] for form in {word, word.lower(), word.capitalize()} if form in guesses]
    return max(known) if known else log_support(word, guesses, space) - 2.0


def log_support(word: str, guesses: Guesses, space: WordSpace) -> float:
    """The log probability of the word and of those like it."""
    voters = [guess for guess in islice(guesses, N_VOTERS) if guess.lower() in space.known]
    if not voters:
        return UNHEARD_OF
    distances = 1 - space.vectors([guess.lower() for guess in voters]) @ space.vector(word.lower())
    votes = numpy.array([guesses[guess] for guess in voters]) - FADING * distances
    return max(UNHEARD_OF, math.log(numpy.exp(votes).sum()))
