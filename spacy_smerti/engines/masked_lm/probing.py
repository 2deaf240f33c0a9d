"""Asking a language model how well an entity suits each of a text's slots, several slots to a pass."""

from collections.abc import Sequence

from ...lang.en.articles import indefinite_article
from ...lang.en.lexicon import look_up
from ...lang.en.slots import Slot, article_before
from ...lang.types import Source
from ...models.protocol import Cloze, InfillerModel
from ...models.space import WordSpace
from ..common.choices import Choice
from ..common.windows import MAX_SPREAD, make_cloze, window
from .fit import log_fit

# Passes over one text, as a rule and where its slots lie close together: slots looked at against time.
USUAL_PROBES = 2
MAX_PROBES = 3
# Words that must show between two slots of one pass, or each would hide the other's context.
MIN_DISTANCE = 2
PROBE_CONTEXT = 45
# In nats: about what each further word of a compound adds to fluency, and the loss for each token that goes unnoticed.
COMPOUND_LIFT = 4.0
HARMLESS_LOSS = 0.3


def probe_slots(
    contests: Sequence[tuple[Source, Sequence[Choice]]], space: WordSpace, model: InfillerModel
) -> list[list[dict[str, float]]]:
    """The signs for each candidate, or none for one that there was no room for."""
    probes = [(index, group) for index, (_, candidates) in enumerate(contests) for group in _groups(candidates)]
    clozes = [_cloze(contests[index][0], [contests[index][1][i] for i in group]) for index, group in probes]
    space.prepare(word.lower() for cloze in clozes for words in cloze.wanted for word in words)
    results: list[list[dict[str, float]]] = [[{} for _ in candidates] for _, candidates in contests]
    for (index, group), cloze, answers in zip(probes, clozes, model.guess(clozes), strict=True):
        for member, (new, old, *_), guesses in zip(group, cloze.wanted, answers, strict=True):
            text, candidates = contests[index]
            fit = log_fit(new, guesses, space)
            results[index][member] = {
                "fit": fit,
                **_losses(text, candidates[member], _lift(new, fit), _lift(old, log_fit(old, guesses, space))),
            }
    return results


def _lift(word: str, log_prob: float) -> float:
    """How much likelier a word is in its place than anywhere."""
    return log_prob - look_up(word.lower()).log_frequency


def _losses(text: Source, candidate: Choice, new_lift: float, old_lift: float) -> dict[str, float]:
    slot = candidate.slot
    old_lift = 0.0 if slot.keeps_noun else old_lift
    loss = old_lift + COMPOUND_LIFT * (len(slot.core) - 1) * (not slot.keeps_noun) - new_lift
    per_token = loss * (1 + candidate.signs["repeated"]) / len(text.doc)
    return {"set_phrase": old_lift, "garbling": min(1.0, max(0.0, per_token - HARMLESS_LOSS))}


def _groups(candidates: Sequence[Choice]) -> list[list[int]]:
    def can_share(first: Slot, second: Slot) -> bool:
        apart = max(first.span.start - second.span.end, second.span.start - first.span.end)
        return apart >= MIN_DISTANCE and abs(first.head.idx - second.head.idx) <= MAX_SPREAD

    groups: list[list[int]] = [[] for _ in range(USUAL_PROBES)]
    for index, candidate in enumerate(candidates):
        room = [group for group in groups if all(can_share(candidate.slot, candidates[i].slot) for i in group)]
        if room:
            min(room, key=len).append(index)
        elif len(groups) < MAX_PROBES:
            groups.append([index])
    return [sorted(group, key=lambda index: candidates[index].slot.span.start) for group in groups if group]


def _cloze(text: Source, candidates: Sequence[Choice]) -> Cloze:
    first, last = candidates[0].slot.span, candidates[-1].slot.span
    left, right = window(text.string, first.start_char, last.end_char, PROBE_CONTEXT)
    pieces, wanted, after = [], [], ""
    for candidate in candidates:
        slot, reading = candidate.slot, candidate.reading
        start, before = slot.span.start_char, reading.determiner if slot.span != slot.core else ""
        head = reading.inflected_head(text.tags[slot.head.i]).split()[-1]
        article = article_before(slot.span)
        if article is not None and (slot.drops_article or article.lower_ != "the"):
            is_bare = reading.kind == "noun" and slot.head.dep_ != "compound" and (reading.is_plural or reading.is_mass)
            start, before = article.idx, "" if is_bare or slot.drops_article else f"{indefinite_article(head)} "
        pieces.append(after + text.string[left:start] + before)
        wanted.append([head, slot.head.text, head.capitalize()])
        is_opening = text.case_at(slot.span[0]) == "sentence"
        after = f" {slot.span.text.lower() if is_opening else slot.span.text}" if slot.keeps_noun else reading.after
        left = slot.span.end_char
    return make_cloze([*pieces, after + text.string[left:right]], wanted, text.lang)
