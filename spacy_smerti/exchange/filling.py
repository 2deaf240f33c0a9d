"""Step three: fill the gaps, once for each variant."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy

from ..edits import Edit, splice
from ..english.lexicon import FUNCTION_WORDS, NEGATIONS, is_offensive, look_up
from ..english.phrases import likeliest_kind
from ..ml.protocol import Guesses, InfillerModel
from .checking import keep_best_fills, total_gain
from .draft import Draft, Fill, Gap
from .long_fills import drop_misfits, is_closely_tied, try_articles, try_modifiers, try_rare_words
from .masking import original_words
from .request import Request
from .rivals import weigh_rivals
from .space import WordSpace
from .steering import Steering

# Passes over a passage. Each masks a share of its gaps and shows the rest, so more passes give each more context.
ROUNDS = {"default": 2, "fast": 1}
# The fills that are kept for each gap, to be compared in the whole passage.
N_FILLS = {"default": 4, "fast": 1}
# Related words whose probability the model is asked for, besides its own guesses.
N_ASSOCIATES = 120
# A lone guess with a lower log frequency is taken for the start of a longer word.
RAREST_WORD = -16.0


def fill(requests: Sequence[Request], space: WordSpace, model: InfillerModel) -> None:
    found: list[dict[str, tuple[float, list[Edit]]]] = [{} for _ in requests]
    drafts = {index: Draft(request) for index, request in enumerate(requests) if request.exchange.gaps}
    while drafts:
        _fill_greedily([draft for draft in drafts.values() if draft.request.settings.preset == "paper"], model)
        _fill_steered([draft for draft in drafts.values() if draft.request.settings.preset != "paper"], space, model)
        unfinished = {}
        for index, draft in drafts.items():
            edits, variants = draft.edits(), found[index]
            text = splice(draft.request.text.string, edits)
            # A later draft that fills nothing, or repeats one, shows that the good fills have run out.
            if not variants or (text not in variants and any(gap.fill for gap in draft.leaders)):
                variants[text] = (total_gain(draft), edits)
                if len(variants) < draft.request.settings.n_variants:
                    unfinished[index] = _next_draft(draft, len(variants))
        drafts = unfinished
    for request, variants in zip(requests, found, strict=True):
        if variants:
            (_, first), *others = variants.values()
            ranked = [edits for _, edits in sorted(others, key=lambda variant: -variant[0])]
            request.exchange = replace(request.exchange, edits=first, alternatives=ranked)


def _next_draft(previous: Draft, number: int) -> Draft:
    request = previous.request
    # Seeded by the text as well, so that a result doesn't depend on its place in a batch.
    seeds = [request.settings.seed, number, zlib.crc32(request.text.string.encode())]
    draft = Draft(request, numpy.random.default_rng(seeds))
    for gap, earlier in zip(draft.leaders, previous.leaders, strict=True):
        gap.spent = earlier.spent | ({earlier.fill.words, *earlier.fill.words.split()} if earlier.fill else set())
    return draft


def _fill_steered(drafts: Sequence[Draft], space: WordSpace, model: InfillerModel) -> None:
    space.prepare(
        [words.lower() for draft in drafts for gap in draft.leaders for words in (gap.old, gap.head.text)]
        + [draft.request.entity.lower() for draft in drafts]
        + [original_words(draft.request) for draft in drafts]
    )
    steerings = [Steering(draft, space) for draft in drafts]
    tasks = [(steering, gap) for steering in steerings for gap in steering.draft.leaders]
    directions = numpy.array([steering.direction(gap) for steering, gap in tasks], dtype="float32")
    for (_, gap), nearest in zip(tasks, space.nearest(directions, N_ASSOCIATES), strict=True):
        gap.associates = nearest
    unscored: dict[Gap, list[str]] = {}
    for turn in range(max(ROUNDS.values())):
        passes = [(steering, *gaps) for steering in steerings for gaps in _masked_in(turn, steering.draft)]
        answers = model.guess([steering.draft.cloze(masked) for steering, masked, _ in passes])
        for (steering, masked, due), guesses_by_gap in zip(passes, answers, strict=True):
            for gap, guesses in zip(masked, guesses_by_gap, strict=True):
                if gap not in due:
                    continue
                steering.weigh_old_words(gap, guesses)
                unscored[gap] = [word for word in gap.associates if word not in guesses and word.title() not in guesses]
                if best := list(islice(steering.ranked(gap, guesses), N_FILLS[steering.draft.request.settings.preset])):
                    steering.take(gap, best[0])
                    gap.rivals = best[1:]
    thorough = [(steering, gap) for steering, gap in tasks if steering.draft.request.settings.preset == "default"]
    tied = [task for task in thorough if is_closely_tied(*task)]
    try_articles(tied, model)
    try_rare_words(tied, unscored, model)
    weigh_rivals([s for s in steerings if s.draft.request.settings.preset == "default"], space)
    try_modifiers(thorough, model)
    drop_misfits(tasks)
    for draft in drafts:
        keep_best_fills(draft)


def _masked_in(turn: int, draft: Draft) -> list[tuple[list[Gap], list[Gap]]]:
    """For each passage, the gaps to hide and those of them to fill."""
    rounds = ROUNDS[draft.request.settings.preset]
    runs = [gaps for gaps in draft.clusters() if turn < min(rounds, len(gaps))]
    if likeliest_kind(draft.request.entity) != "adjective":
        return [(gaps[turn::rounds], gaps[turn::rounds]) for gaps in runs]
    # An adjective's pull is weak, and an old word in sight would draw the fills back to the old topic.
    return [([gap for place, gap in enumerate(gaps) if place % rounds >= turn], gaps[turn::rounds]) for gaps in runs]


def _fill_greedily(drafts: Sequence[Draft], model: InfillerModel) -> None:
    """The paper's way: all gaps at once, each with the model's first guess."""
    passes = [(draft, gaps) for draft in drafts for gaps in draft.clusters()]
    for (draft, gaps), answers in zip(passes, model.guess([draft.cloze(gaps) for draft, gaps in passes]), strict=True):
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
