"""SMERTI as published: the most similar slot, every word over a threshold, and the infiller's first guess."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Token

from ..core.candidates import Candidate, Models, Request
from ..english.grammar.slots import Slot
from ..english.grammar.text import Text
from ..english.words.lexicon import FUNCTION_WORDS, NEGATIONS, is_offensive, look_up
from ..english.words.readings import Reading
from ..models.protocol import Guesses, InfillerModel
from ..models.space import WordSpace, space_of
from ..tasks.exchange.choices import find_choices
from ..tasks.exchange.draft import Draft, Fill, Gap
from ..tasks.exchange.fast.closest_slot import swapped
from ..tasks.exchange.gaps import budget, free_words, original_words, prepare_words, threshold_for, with_gaps
from ..tasks.exchange.slot_search import usual_choices
from ..tasks.exchange.variants import fill_variants

# The published thresholds, lowered by 0.1 for this encoder's scale, and the published step.
PAPER_THRESHOLDS = (0.3, 0.2, 0.1, 0.0)
PAPER_STEP = 0.05
# A lone guess with a lower log frequency is taken for the start of a longer word.
RAREST_WORD = -16.0


class MostSimilar:
    needs = ("encoder",)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        groups = find_choices(requests, space_of(models["encoder"]), _replacing_choices)
        return [
            [swapped(request, max(group, key=lambda choice: choice.features["similarity"], default=None))]
            for request, group in zip(requests, groups, strict=True)
        ]


class OverThreshold:
    needs = ("encoder",)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        space, maskable = space_of(models["encoder"]), [free_words(request) for request in requests]
        prepare_words(space, requests, maskable)
        return [
            [with_gaps(request, _similar_words(request, tokens, space) if tokens else [])]
            for request, tokens in zip(requests, maskable, strict=True)
        ]


class FirstGuess:
    needs = ("model",)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return fill_variants(requests, lambda drafts: _fill_greedily(drafts, models["model"]), is_literal=True)


def _replacing_choices(text: Text, entity: str) -> list[tuple[Slot, Reading]]:
    return [(slot, reading) for slot, reading in usual_choices(text, entity) if not slot.keeps_noun]


def _similar_words(request: Request[Text], tokens: list[Token], space: WordSpace) -> list[Token]:
    scores = space.vectors([token.lower_ for token in tokens]) @ space.vector(original_words(request))
    threshold, most = threshold_for(request, PAPER_THRESHOLDS), budget(request)
    while (scores > threshold).sum() > most:
        threshold += PAPER_STEP
    return [token for token, score in zip(tokens, scores, strict=True) if score > threshold]


def _fill_greedily(drafts: Sequence[Draft], model: InfillerModel) -> None:
    passes = [(draft, gaps) for draft in drafts for gaps in draft.clusters()]
    for (draft, gaps), answers in zip(
        passes, model.guess([draft.cloze(gaps, is_headed=False) for draft, gaps in passes]), strict=True
    ):
        for gap, guesses in zip(gaps, answers, strict=True):
            allowed = {words: log_prob for words, log_prob in guesses.items() if _is_printable(words, gap)}
            if allowed:
                words = _pick(allowed, draft.noise)
                gap.fill = Fill(words, allowed[words])


def _is_printable(words: str, gap: Gap) -> bool:
    """Even unsteered, a fill is whole words, is no obscenity, and leaves negations as they were."""
    new = words.lower().split()
    if not new or words in gap.spent or any(map(is_offensive, new)):
        return False
    is_fragment = len(new) == 1 and new[0] not in FUNCTION_WORDS and look_up(new[0]).log_frequency < RAREST_WORD
    return not is_fragment and _negations(new) == _negations(gap.old.lower().split())


def _negations(words: Sequence[str]) -> int:
    return sum(word in NEGATIONS for word in words)


def _pick(guesses: Guesses, noise: numpy.random.Generator | None) -> str:
    if noise is None:
        return next(iter(guesses))
    return list(guesses)[int((numpy.array(list(guesses.values())) + noise.gumbel(size=len(guesses))).argmax())]
