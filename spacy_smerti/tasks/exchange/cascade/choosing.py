"""Step one: choose the original entity. Where the words alone leave doubt, the models read the text with each swap."""

from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....core.tokens import offsets
from ....english.grammar.text import Text
from ....english.words.lexicon import look_up
from ....models.protocol import Cloze
from ....models.space import space_of
from ...clozes import make_cloze
from ...fitted import chance, weigh
from ...passages import Passage, passages
from ..choices import Choice
from ..fast.fit import log_fit
from ..fast.slot_ranking import ranked_choices, swapped
from ..fast.staleness import FLOOR
from .places import HOPELESS, describe_places

# The models read this many slots, within these log odds of the best: right choices against time.
SHORTLIST, MARGIN = 4, 3.0
# The judge reads in full those that are then within these.
FINAL_MARGIN = 1.5
# How far past the entity the judge reads, in tokens.
FOLLOWING = 2

Rivals = tuple[Request[Text], Sequence[Choice]]


class BestReadSlot:
    needs = ("encoder", "language_model", "judge")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        shortlists = [shortlist(group) for group in ranked_choices(requests, models)]
        guess_choices(_contests(requests, shortlists), models)
        finalists = [_finalists(group) for group in shortlists]
        read_choices(_contests(requests, finalists), models)
        return [
            [swapped(request, max(group, key=lambda choice: weigh("slot_by_reading", choice.features), default=None))]
            for request, group in zip(requests, finalists, strict=True)
        ]


def _contests(requests: Sequence[Request[Text]], groups: Sequence[Sequence[Choice]]) -> list[Rivals]:
    return [(request, group) for request, group in zip(requests, groups, strict=True) if len(group) > 1]


def _finalists(choices: Sequence[Choice]) -> list[Choice]:
    """A text with no place for the entity is not worth the judge's reading."""
    odds = [weigh("slot_by_guess", choice.features) for choice in choices]
    close = [choice for choice, own in zip(choices, odds, strict=True) if own > max(odds) - FINAL_MARGIN]
    if len(close) > 1 and all(chance(weigh("place", choice.features)) < HOPELESS for choice in close):
        return [choices[odds.index(max(odds))]]
    return close


def shortlist(ranked: Sequence[Choice], margin: float = MARGIN) -> list[Choice]:
    distinct: dict[tuple, Choice] = {}
    for choice in ranked:
        # One mention stands for all those of a word.
        slot = choice.slot
        distinct.setdefault((slot.span.text.lower(), slot.drops_article, slot.keeps_noun, choice.reading.kind), choice)
    leading = list(distinct.values())[:SHORTLIST]
    return [choice for choice in leading if choice.features["promise"] > ranked[0].features["promise"] - margin]


def guess_choices(contests: Sequence[Rivals], models: Models) -> None:
    """Adds what the judge makes of the two entities alone, and the masked language model of the entity in its slot."""
    pairs = [(request, choice) for request, group in contests for choice in group]
    places = describe_places([(request, swapped(request, choice)) for request, choice in pairs], models)
    clozes = [_cloze(choice, _trial(request, choice)[0]) for request, choice in pairs]
    space = space_of(models["encoder"])
    space.prepare(word.lower() for cloze in clozes for word in cloze.wanted[0])
    answers = models["language_model"].guess(clozes)
    for (_, choice), place, cloze, (guesses,) in zip(pairs, places, clozes, answers, strict=True):
        head = cloze.wanted[0][0]
        fits = log_fit(head, guesses, space) - look_up(head.lower()).log_frequency
        choice.features |= {**place, "entity_fits": fits}


def read_choices(contests: Sequence[Rivals], models: Models) -> None:
    """Adds how the judge reads the text with each swap, and without."""
    trials = [(choice, *_trial(request, choice)) for request, group in contests for choice in group]
    queries = [
        version.alone(where)
        for _, passage, place in trials
        for version in (passage, passage._replace(edits=()))
        for where in (place, (place[1], passage.through(place, FOLLOWING)[1]))
    ]
    found = iter([max(FLOOR, log_probability) for log_probability in models["judge"].score(queries)])
    for choice, *_ in trials:
        choice.features |= {
            name: next(found) for name in ("entity_expected", "follows_entity", "old_expected", "follows_old")
        }


def _trial(request: Request[Text], choice: Choice) -> tuple[Passage, tuple[int, int]]:
    """The passage with this swap, and the place of the slot with the repairs just before it."""
    start, end = offsets(choice.slot.span)
    found = passages(request, swapped(request, choice))
    passage = next((p for p in found if p.holds((start, start))), Passage(request.text, choice.slot.span, "", ""))
    touching = [edit.start for edit in passage.edits if edit.start < start <= edit.end + 1]
    return passage._replace(new=request.goal), (min([start, *touching]), end)


def _cloze(choice: Choice, passage: Passage) -> Cloze:
    slot, reading, text = choice.slot, choice.reading, passage.text
    start, end = offsets(slot.span)
    head = reading.inflected_head(text.tags[slot.head.i]).split()[-1]
    before = passage.between(end=start) + (reading.determiner if slot.span != slot.core else "")
    after = (f" {slot.span.text}" if slot.keeps_noun else reading.after) + passage.between(end)
    return make_cloze([before, after], [[head, head.capitalize()]])
