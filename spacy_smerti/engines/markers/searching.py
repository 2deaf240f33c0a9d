"""The default engine's search: change a sentence's markers, and then more of it until the classifier is convinced."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy
from spacy.tokens import Span, Token

from ...core.edits import Edit, Ranges
from ...lang.en.cues import read_cues
from ...lang.en.lexicon import FUNCTION_WORDS
from ...lang.en.text import Text
from ...models.attributes.mask_and_fill import MaskAndFill
from ...models.protocol import Guesses
from .changes import Change, Sentence
from .filling import agreement, cloze, deletions, fills, negations, unnegations
from .masking import MARKED, Site, lost_contrasts, marked_negations, marked_sites
from .opening import open_sites, salient_tokens

# A candidate's score is its odds under the classifier and its markers' lean, each up to a ceiling, less its costs.
ODDS_WORTH, LEAN_WORTH = 0.7, 1.4
# What each nat of a marker that still signals the source costs.
LEFTOVER = 0.5
# Below this lean the markers deny that a candidate has the target.
MIN_LEAN = -0.5
# What it costs to write one word for two different ones, or a word that the sentence has.
ECHO = 2.0
# After the markers: rounds of search, places masked in each, and candidates classified. More turns more, slowly.
ROUNDS = 3
N_SITES = 4
N_CANDIDATES = 6
# A sentence that is this share of its text has to carry the attribute alone.
MOST = 0.8


class Proof(NamedTuple):
    """The odds and the lean that end the search, and the ceilings past which more of each is mere decoration."""

    odds: float
    lean: float
    ample_odds: float
    ample_lean: float


# Less is asked of a classifier and markers that have learnt the domain, and of a sentence that is one of several.
STRICT, LENIENT = Proof(6.0, 2.5, 7.0, 4.5), Proof(2.0, 1.5, 4.0, 3.0)


class Candidate(NamedTuple):
    changes: tuple[Change, ...]
    reading: str
    lean: float
    # Its score, less the classifier's part.
    promise: float
    odds: float = 0.0

    @property
    def is_turned(self) -> bool:
        """The classifier is easily swayed by one stray word, so the markers have to agree."""
        return self.odds > 0 and self.lean > MIN_LEAN


class Search:
    def __init__(self, sentence: Sentence, odds: float) -> None:
        self.sentence = sentence
        is_alone = sentence.end - sentence.start > MOST * len(sentence.text.string)
        self.proof = STRICT if is_alone and not sentence.leans.markers.counts else LENIENT
        original = self.candidate(())._replace(odds=odds)
        self.had_target = odds > 0 and original.lean > 0
        self.judged = {original.reading: original}
        # For each place that has been looked at, its changes, best first.
        self.options: list[list[Change]] = []
        self.masked: set[tuple[int, int]] = set()
        self.salient: list[Token] = []
        # What the next round builds on.
        self.base = original

    def candidate(self, changes: Sequence[Change]) -> Candidate:
        reading = self.sentence.reading(changes)
        leans = [self.sentence.leans.of(cue.feature) for cue in read_cues(reading)]
        leftover = sum(lean for lean in leans if lean < -MARKED)
        cost = sum(change.cost for change in changes) - LEFTOVER * leftover + ECHO * _echoes(self.sentence, changes)
        promise = LEAN_WORTH * min(sum(leans), self.proof.ample_lean) - cost
        return Candidate(tuple(changes), reading, sum(leans), promise)

    def _score(self, candidate: Candidate) -> float:
        return candidate.promise + ODDS_WORTH * min(candidate.odds, self.proof.ample_odds)

    @property
    def best(self) -> Candidate:
        """The best that has the target, or else the one that came nearest."""
        changed = [candidate for candidate in self.judged.values() if candidate.changes] or self.judged.values()
        return max(changed, key=lambda candidate: (candidate.is_turned, round(self._score(candidate), 3)))

    @property
    def is_done(self) -> bool:
        best = self.best
        return self.had_target or (best.odds > self.proof.odds and best.lean > self.proof.lean)

    def neighbours(self) -> list[Candidate]:
        """The most promising candidates that differ from the base in one place."""
        base = self.base.changes
        trials = [[c for c in base if c is not dropped] for dropped in base if len(base) > 1]
        for new in (change for group in self.options for change in group[:2]):
            kept = [change for change in base if not change.clashes(new)]
            if not new.scope or len(kept) == len(base) or not self.base.is_turned:
                trials.append([*kept, new])
        found = {c.reading: c for c in map(self.candidate, trials) if c.reading not in self.judged}
        found = {reading: candidate for reading, candidate in found.items() if not self.undoes_itself(reading)}
        return sorted(found.values(), key=lambda candidate: -round(candidate.promise, 3))[:N_CANDIDATES]

    def undoes_itself(self, reading: str) -> bool:
        """Whether a new word for the target stands under a negation, as in "not really bad". Classifiers miss that."""
        leans, old = self.sentence.leans, {cue.words for cue in self.sentence.cues}
        negated = (cue.words for cue in read_cues(reading) if cue.negation and cue.words not in old)
        return leans.markers.knows_sentiment and any(leans.of(words) > MARKED / 2 for words in negated)


def odds_of(log_probs: numpy.ndarray, column: int) -> tuple[float, int]:
    """The log odds of a label against its strongest rival, and that rival."""
    rival = max((other for other in range(len(log_probs)) if other != column), key=lambda other: log_probs[other])
    return float(log_probs[column] - log_probs[rival]), rival


def propose(
    model: MaskAndFill, tasks: Sequence[tuple[Text, Span, str]], verdicts: Sequence[numpy.ndarray]
) -> list[list[Edit]]:
    """The edits of each sentence. `verdicts` are the classifier's on the sentences as they stand."""
    searches = []
    for (text, span, target), verdict in zip(tasks, verdicts, strict=True):
        column = model.labels.index(target)
        odds, rival = odds_of(verdict, column)
        searches.append(Search(Sentence(text, span, model.markers.toward(column, rival)), odds))
    _change_markers(model, searches)
    for turn in range(ROUNDS):
        unfinished = [search for search in searches if not search.is_done]
        if turn == 0:
            _find_salient(model, unfinished)
        _open_more(model, unfinished, is_last=turn == ROUNDS - 1)
        _classify(model, [(search, search.neighbours()) for search in unfinished])
    return [search.sentence.edits(search.best.changes) if search.best.is_turned else [] for search in searches]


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
        firsts.append((search, [search.candidate(changes)] if changes else []))
    _classify(model, firsts)
    for search, candidates in firsts:
        if candidates:
            search.base = search.judged[candidates[0].reading]


def _options(sentence: Sentence, site: Site, guesses: Guesses, *, is_only: bool) -> list[Change]:
    """A negation can stand in for an opposite that is missing, or that would read badly."""
    options, word = fills(sentence, site, guesses), site.span[0]
    is_verdict = is_only and word.dep_ == "acomp" and not word.n_lefts
    if not site.offers or is_verdict:
        negated = negations(sentence, word)
        return [*negated, *options] if negated and options and negated[0].cost < options[0].cost else options + negated
    return options + negations(sentence, word) if site.tag.startswith("VB") else options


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
        [s.text.string[s.start : s.end] for s in sentences], [(s.leans.target, s.leans.source) for s in sentences]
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
        for site in islice(_unmasked_sites(search, any_verb=is_last and not search.best.is_turned), N_SITES)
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


def _classify(model: MaskAndFill, batches: Sequence[tuple[Search, Sequence[Candidate]]]) -> None:
    verdicts = iter(model.classify([candidate.reading for _, candidates in batches for candidate in candidates]))
    for search, candidates in batches:
        for candidate in candidates:
            odds, _ = odds_of(next(verdicts), search.sentence.leans.target)
            search.judged[candidate.reading] = candidate._replace(odds=odds)
        search.base = search.best
