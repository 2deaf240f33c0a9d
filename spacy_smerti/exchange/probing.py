"""Asking a language model how well an entity suits each of a text's slots, several slots to a pass."""

from collections.abc import Sequence

from ..english.articles import indefinite_article
from ..english.lexicon import look_up
from ..english.phrases import Reading
from ..english.slots import Slot
from ..english.text import Text
from ..ml.protocol import Cloze, InfillerModel
from .fit import log_fit, log_support
from .space import WordSpace
from .windows import MAX_SPREAD, make_cloze, window

Option = tuple[Slot, Reading]

# Passes over one text: slots looked at against time.
MAX_PROBES = 2
# Words that must show between two slots of one pass, or each would hide the other's context.
MIN_DISTANCE = 2
PROBE_CONTEXT = 45


def probe_slots(
    contests: Sequence[tuple[Text, Sequence[Option]]], space: WordSpace, model: InfillerModel
) -> list[list[dict[str, float]]]:
    """The signs for each option, or none for an option that there was no room for."""
    probes = [(index, group) for index, (_, options) in enumerate(contests) for group in _groups(options)]
    clozes = [_cloze(contests[index][0], [contests[index][1][i] for i in group]) for index, group in probes]
    space.prepare(word.lower() for cloze in clozes for words in cloze.wanted for word in words)
    results: list[list[dict[str, float]]] = [[{} for _ in options] for _, options in contests]
    for (index, group), cloze, answers in zip(probes, clozes, model.guess(clozes), strict=True):
        for member, (new, old, *_), guesses in zip(group, cloze.wanted, answers, strict=True):
            surprise = log_fit(old, guesses, space) - look_up(old.lower()).log_frequency
            results[index][member] = {
                "fit": log_fit(new, guesses, space),
                "support": log_support(new, guesses, space),
                "set_phrase": 0.0 if contests[index][1][member][0].keeps_noun else surprise,
            }
    return results


def _groups(options: Sequence[Option]) -> list[list[int]]:
    def can_share(first: Slot, second: Slot) -> bool:
        apart = max(first.span.start - second.span.end, second.span.start - first.span.end)
        return apart >= MIN_DISTANCE and abs(first.head.idx - second.head.idx) <= MAX_SPREAD

    groups: list[list[int]] = [[] for _ in range(MAX_PROBES)]
    for index, (slot, _) in enumerate(options):
        room = [group for group in groups if all(can_share(slot, options[other][0]) for other in group)]
        if room:
            min(room, key=len).append(index)
    return [sorted(group, key=lambda index: options[index][0].span.start) for group in groups if group]


def _cloze(text: Text, options: Sequence[Option]) -> Cloze:
    left, right = window(text.string, options[0][0].span.start_char, options[-1][0].span.end_char, PROBE_CONTEXT)
    pieces, wanted, after = [], [], ""
    for slot, reading in options:
        start, before = slot.span.start_char, reading.determiner if slot.span != slot.core else ""
        head = reading.inflected_head(text.tags[slot.head.i]).split()[-1]
        if slot.span.start and slot.span[0].nbor(-1).lower_ in ("a", "an") and slot.span[0].nbor(-1).idx >= left:
            start = slot.span[0].nbor(-1).idx
            is_bare = reading.kind == "noun" and slot.head.dep_ != "compound" and (reading.is_plural or reading.is_mass)
            before = "" if is_bare else f"{indefinite_article(head)} "
        pieces.append(after + text.string[left:start] + before)
        wanted.append([head, slot.head.text, head.capitalize()])
        after = f" {slot.span.text}" if slot.keeps_noun else reading.after
        left = slot.span.end_char
    return make_cloze([*pieces, after + text.string[left:right]], wanted)
