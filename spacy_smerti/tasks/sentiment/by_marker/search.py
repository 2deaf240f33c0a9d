"""The search: change a sentence's markers, and then more of it until the classifier is convinced."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Token

from ....core.edits import Edit, Ranges
from ....english.grammar.cues import read_cues
from ....english.grammar.sites import Site, is_bare_predicate
from ....english.words.lexicon import FUNCTION_WORDS
from ....models.attributes.mask_and_fill import MaskAndFill
from ....models.protocol import Guesses
from ..whole_texts import Part, odds_of
from .sentence import Change, Sentence
from .site_filling import agreement, cloze, deletions, fills, negations, unnegations
from .site_masking import MARKED, lost_contrasts, marked_negations, marked_sites, open_sites, salient_tokens

# A hypothesis's score is the classifier's odds and its marker score, each up to a ceiling, less its costs.
ODDS_WORTH, MARKER_WORTH = 0.7, 1.4
# What each nat of a marker that still signals the source costs.
LEFTOVER = 0.5
# Below this marker score the markers deny that a hypothesis has the target.
MIN_MARKER_SCORE = -0.5
# What it costs to write one word for two different ones, or a word that the sentence has.
ECHO = 2.0
# After the markers: rounds of search, places masked in each, and hypotheses classified. More flips more, slowly.
ROUNDS = 3
N_SITES = 4
N_HYPOTHESES = 6
# A sentence that is this share of its text has to carry the attribute alone.
MOST = 0.8


class Thresholds(NamedTuple):
    """The odds and the marker score that end the search, and the ceilings past which more is mere decoration."""

    odds: float
    marker_score: float
    ample_odds: float
    ample_marker_score: float


# Less is asked of a classifier and markers that have learnt the domain, and of a sentence that is one of several.
STRICT, LENIENT = Thresholds(6.0, 2.5, 7.0, 4.5), Thresholds(2.0, 1.5, 4.0, 3.0)


class Hypothesis(NamedTuple):
    changes: tuple[Change, ...]
    reading: str
    marker_score: float
    # Its score, less the classifier's part.
    partial_score: float
    odds: float = 0.0

    @property
    def is_flipped(self) -> bool:
        """The classifier is easily swayed by one stray word, so the markers have to agree."""
        return self.odds > 0 and self.marker_score > MIN_MARKER_SCORE


class Search:
    def __init__(self, sentence: Sentence, odds: float) -> None:
        self.sentence = sentence
        is_alone = sentence.end - sentence.start > MOST * len(sentence.text.string)
        self.enough = STRICT if is_alone and not sentence.scores.markers.counts else LENIENT
        original = self.hypothesis(())._replace(odds=odds)
        self.had_target = odds > 0 and original.marker_score > 0
        self.judged = {original.reading: original}
        # For each place that has been looked at, its changes, best first.
        self.options: list[list[Change]] = []
        self.masked: set[tuple[int, int]] = set()
        self.salient: list[Token] = []
        # What the next round builds on.
        self.base = original

    def hypothesis(self, changes: Sequence[Change]) -> Hypothesis:
        reading = self.sentence.reading(changes)
        found = [self.sentence.scores.of(cue.feature) for cue in read_cues(reading)]
        leftover = sum(score for score in found if score < -MARKED)
        cost = sum(change.cost for change in changes) - LEFTOVER * leftover + ECHO * _echoes(self.sentence, changes)
        partial_score = MARKER_WORTH * min(sum(found), self.enough.ample_marker_score) - cost
        return Hypothesis(tuple(changes), reading, sum(found), partial_score)

    def _score(self, hypothesis: Hypothesis) -> float:
        return hypothesis.partial_score + ODDS_WORTH * min(hypothesis.odds, self.enough.ample_odds)

    @property
    def best(self) -> Hypothesis:
        """The best that has the target, or else the one that came nearest."""
        changed = [each for each in self.judged.values() if each.changes] or self.judged.values()
        return max(changed, key=lambda hypothesis: (hypothesis.is_flipped, round(self._score(hypothesis), 3)))

    @property
    def is_done(self) -> bool:
        best = self.best
        return self.had_target or (best.odds > self.enough.odds and best.marker_score > self.enough.marker_score)

    def neighbours(self) -> list[Hypothesis]:
        """The most promising hypotheses that differ from the base in one place."""
        base = self.base.changes
        trials = [[c for c in base if c is not dropped] for dropped in base if len(base) > 1]
        for new in (change for group in self.options for change in group[:2]):
            kept = [change for change in base if not change.clashes(new)]
            if not new.scope or len(kept) == len(base) or not self.base.is_flipped:
                trials.append([*kept, new])
        found = {c.reading: c for c in map(self.hypothesis, trials) if c.reading not in self.judged}
        found = {reading: hypothesis for reading, hypothesis in found.items() if not self.undoes_itself(reading)}
        return sorted(found.values(), key=lambda hypothesis: -round(hypothesis.partial_score, 3))[:N_HYPOTHESES]

    def undoes_itself(self, reading: str) -> bool:
        """Whether a new word for the target stands under a negation, as in "not really bad". Classifiers miss that."""
        scores, old = self.sentence.scores, {cue.words for cue in self.sentence.cues}
        negated = (cue.words for cue in read_cues(reading) if cue.negation and cue.words not in old)
        return scores.markers.knows_sentiment and any(scores.of(words) > MARKED / 2 for words in negated)


def search_sentences(model: MaskAndFill, parts: Sequence[Part]) -> list[list[Edit]]:
    searches = [Search(Sentence(p.text, p.span, model.markers.toward(p.target, p.source)), p.odds) for p in parts]
    _change_markers(model, searches)
    for number in range(ROUNDS):
        unfinished = [search for search in searches if not search.is_done]
        if number == 0:
            _find_salient(model, unfinished)
        _open_more(model, unfinished, is_last=number == ROUNDS - 1)
        _classify(model, [(search, search.neighbours()) for search in unfinished])
    return [search.sentence.edits(search.best.changes) if search.best.is_flipped else [] for search in searches]


def _change_markers(model: MaskAndFill, searches: Sequence[Search]) -> None:
    sites = [marked_sites(search.sentence) for search in searches]
    clozes = [cloze(search.sentence, group) for search, group in zip(searches, sites, strict=True) if group]
    answers = iter(model.language_model.guess(clozes))
    firsts = []
    for search, group in zip(searches, sites, strict=True):
        sentence = search.sentence
        places = [(unnegations(sentence, negator), is_plain) for negator, is_plain in marked_negations(sentence)]
        places += [(agreement(sentence, contrast), True) for contrast in lost_contrasts(sentence)]
        for site, guesses in zip(group, next(answers) if group else (), strict=True):
            places.append((_options(sentence, site, guesses, is_only=len(group) == 1), site.is_plain))
        search.masked.update(site.offsets for site in group if site.offers or len(group) == 1)
        search.options += [options for options, _ in places]
        changes = _first_choices(search, [options for options, is_plain in places if is_plain])
        firsts.append((search, [search.hypothesis(changes)] if changes else []))
    _classify(model, firsts)
    for search, hypotheses in firsts:
        if hypotheses:
            search.base = search.judged[hypotheses[0].reading]


def _options(sentence: Sentence, site: Site, guesses: Guesses, *, is_only: bool) -> list[Change]:
    """A negation can stand in for an opposite that is missing, or that would read badly."""
    options, word = fills(sentence, site, guesses), site.span[0]
    is_verdict = is_only and is_bare_predicate(word)
    if not site.offers or is_verdict:
        negated = negations(sentence, word)
        return [*negated, *options] if negated and options and negated[0].cost < options[0].cost else options + negated
    return options + negations(sentence, word) if site.is_verb else options


def _first_choices(search: Search, places: Sequence[Sequence[Change]]) -> list[Change]:
    """A change for each place. Two different words don't become the same one, if there is a choice."""
    chosen: list[Change] = []
    # Opposites go first, since a negation would keep them out of its clause.
    for options in sorted(filter(None, places), key=lambda options: options[0].scope is not None):
        free = [change for change in options if not any(change.clashes(other) for other in chosen)]
        free = [change for change in free if not search.undoes_itself(search.sentence.reading([*chosen, change]))]
        if free:
            chosen.append(min(free, key=lambda change: _echoes(search.sentence, [*chosen, change])))
    return chosen


def _echoes(sentence: Sentence, changes: Sequence[Change]) -> int:
    edits = [edit for change in changes for edit in change.edits]
    pairs = {(edit.text.strip().lower(), sentence.text.string[edit.start : edit.end].lower()) for edit in edits}
    written = [new for new, _ in pairs if new and new not in FUNCTION_WORDS]
    edited = Ranges(edit[:2] for edit in edits)
    written += {cue.words for cue in sentence.cues if not edited.overlaps(cue.start, cue.end)}.intersection(written)
    return len(written) - len(set(written))


def _find_salient(model: MaskAndFill, searches: Sequence[Search]) -> None:
    sentences = [search.sentence for search in searches]
    saliences = model.classifier.saliences(
        [s.text.string[s.start : s.end] for s in sentences], [(s.scores.target, s.scores.source) for s in sentences]
    )
    for search, sentence, found in zip(searches, sentences, saliences, strict=True):
        shifted = {(sentence.start + start, sentence.start + end): share for (start, end), share in found.items()}
        search.salient = salient_tokens(sentence, shifted)
        search.options += [negations(sentence, word) for word in search.salient[:3]]
        search.options += [deletions(sentence, word) for word in search.salient]


def _open_more(model: MaskAndFill, searches: Sequence[Search], *, is_last: bool) -> None:
    # A verb says what happened, so a neutral one is given up only as a last resort.
    asked = [
        (search, site)
        for search in searches
        for site in islice(_unmasked_sites(search, any_verb=is_last and not search.best.is_flipped), N_SITES)
    ]
    answers = model.language_model.guess([cloze(s.sentence, [site], s.base.changes) for s, site in asked])
    for (search, site), (guesses,) in zip(asked, answers, strict=True):
        search.options.append(fills(search.sentence, site, guesses))


def _unmasked_sites(search: Search, *, any_verb: bool) -> Iterator[Site]:
    for word in search.salient:
        for site in open_sites(search.sentence, word, any_verb=any_verb):
            if site.offsets not in search.masked:
                search.masked.add(site.offsets)
                yield site


def _classify(model: MaskAndFill, batches: Sequence[tuple[Search, Sequence[Hypothesis]]]) -> None:
    verdicts = iter(model.classify([hypothesis.reading for _, hypotheses in batches for hypothesis in hypotheses]))
    for search, hypotheses in batches:
        for hypothesis in hypotheses:
            odds, _ = odds_of(next(verdicts), search.sentence.scores.target)
            search.judged[hypothesis.reading] = hypothesis._replace(odds=odds)
        search.base = search.best
