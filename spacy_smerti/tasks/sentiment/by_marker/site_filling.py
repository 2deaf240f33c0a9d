"""From a masked place and the language model's guesses, to changes that lead toward the target."""

from collections.abc import Sequence

from spacy.tokens import Token

from ....english.grammar.negation import removal, with_negation, without_negation
from ....english.grammar.opinions import POLARITY_PROMPTS
from ....english.grammar.sites import (
    NEGATOR,
    Site,
    clause_end,
    fill_site,
    is_clause_negated,
    is_lone_modifier,
    suits_site,
    without_contrast,
)
from ....models.protocol import Cloze, Guesses
from ...clozes import make_cloze
from .sentence import Change, Sentence

# Costs, in the units of a hypothesis's score. A known counterpart loses no content; other words do.
KNOWN_COST, RANK_COST = 0.3, 0.25
WORD_COSTS = {"noun": 3.0, "verb": 2.0, "adjective": 1.0, "adverbial": 0.8, None: 0.6}
INSERTION_COST = 1.0
UNNEGATING_COST, NEGATING_COST = 0.5, 2.2
# What a nat of the language model's surprise costs. It counts for less where the fill is known to fit.
SURPRISE, SURPRISE_AT_KNOWN = 0.65, 0.35
# A guess needs this log probability, and this marker score toward the target.
MIN_LOG_PROB, MIN_INSERTED_LOG_PROB, MIN_MARKER_SCORE = -6.5, -7.5, 2.2
# For an offer that is too long for one mask.
UNSCORED = -8.0
# What a nat of marker score is worth in choosing among fills, and the most that counts.
MARKER_WORTH, AMPLE_SCORE = 0.5, 4.5
N_FILLS = 3


def cloze(sentence: Sentence, sites: Sequence[Site], changes: Sequence[Change] = ()) -> Cloze:
    scores = sentence.scores
    pieces = sentence.pieces([site.offsets for site in sites], changes)
    for index, site in enumerate(sites):
        if not len(site.span):
            pieces[index + 1] = f" {pieces[index + 1]}"
    pieces[0] = POLARITY_PROMPTS[scores.markers.polarity(scores.target)] + pieces[0]
    words = [site.offers or scores.written for site in sites]
    opens = [site.span.start == sentence.span.start for site in sites]
    wanted = [[*w, *map(str.capitalize, w)] if first else w for w, first in zip(words, opens, strict=True)]
    return make_cloze(pieces, wanted)


def fills(sentence: Sentence, site: Site, guesses: Guesses) -> list[Change]:
    """The best few changes at a site, best first."""
    scores, text = sentence.scores, sentence.text
    is_first = site.span.start == sentence.span.start or text.case_at(text.doc[site.span.start]) != "as_given"
    log_probs: dict[str, float] = {}
    for guess, log_prob in guesses.items():
        # In the middle of a sentence, a capital marks a name.
        word = guess.lower() if is_first else guess
        log_probs[word] = max(log_prob, log_probs.get(word, log_prob))
    costs = {
        offer: KNOWN_COST + RANK_COST * min(rank, 4) - SURPRISE_AT_KNOWN * max(log_probs.get(offer, UNSCORED), -12)
        for rank, offer in enumerate(site.offers)
    }
    if not site.offers:
        lost = sum(WORD_COSTS[text.kind(token)] for token in site.span) or INSERTION_COST
        present = set(text.lower[sentence.span.start : sentence.span.end])
        floor = MIN_LOG_PROB if len(site.span) else MIN_INSERTED_LOG_PROB
        for word, log_prob in log_probs.items():
            is_likely = log_prob > floor and word.islower() and word not in present
            if is_likely and scores.of(word) > MIN_MARKER_SCORE and suits_site(word, site):
                costs[word] = lost - SURPRISE * log_prob
    ranked = sorted(costs, key=lambda fill: round(costs[fill] - MARKER_WORTH * min(scores.total(fill), AMPLE_SCORE), 3))
    is_praise = scores.markers.polarity(scores.target) > 0
    changes = [
        Change(tuple(fill_site(text, sentence.span, site, words, is_praise=is_praise)), costs[words])
        for words in ranked[:N_FILLS]
    ]
    return list(filter(sentence.allows, changes))


def unnegations(sentence: Sentence, negator: Token) -> list[Change]:
    ways = without_negation(sentence.text, sentence.span, negator)
    changes = (Change(tuple(edits), UNNEGATING_COST + RANK_COST * rank) for rank, edits in enumerate(ways))
    return list(filter(sentence.allows, changes))


def negations(sentence: Sentence, word: Token) -> list[Change]:
    is_negated = any(cue.negation and cue.start == word.idx for cue in sentence.cues) or is_clause_negated(word)
    if is_negated or not sentence.text.is_parsed or sentence.scores.of(NEGATOR) < 0.5:
        return []
    changes = (
        Change(tuple(edits), NEGATING_COST, (edits[-1].end, clause_end(sentence.span, edits[-1].end)))
        for edits in with_negation(sentence.text, sentence.span, word)
    )
    return list(filter(sentence.allows, changes))


def agreement(sentence: Sentence, contrast: Token) -> list[Change]:
    """Makes "but" into "and". That is a repair, so it earns and doesn't cost."""
    return list(filter(sentence.allows, [Change((without_contrast(sentence.text, contrast),), -1.0)]))


def deletions(sentence: Sentence, word: Token) -> list[Change]:
    """A lone modifier can simply go."""
    if not is_lone_modifier(word) or sentence.scores.of(word.lower_) > -0.5:
        return []
    change = Change((removal(sentence.text, word),), WORD_COSTS[sentence.text.kind(word)] + KNOWN_COST)
    return list(filter(sentence.allows, [change]))
