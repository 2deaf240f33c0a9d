"""Step one: choose the original entity, and put the replacement in its place."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..english.lexicon import valence
from ..english.phrases import Reading, read_entity
from ..english.placing import place_everywhere
from ..english.slots import Slot, any_word_slots, find_slots
from ..english.text import Text
from ..ml.protocol import InfillerModel
from .mentions import all_mentions, named_slot
from .probing import probe_slots
from .request import Request
from .space import WordSpace

# What each sign of a good slot is worth, in nats of the language model's log probability.
WEIGHTS = {
    "similarity": 10.0,
    # The entity is likely to be of the slot's part of speech.
    "reading": 1.0,
    # The slot is what the text is about.
    "subject": 1.0,
    "lateness": -1.0,
    "mentions": 0.5,
    # Replacing the slot would lose sentiment, leave half a compound, or need repairs that may go wrong.
    "sentiment": -2.5,
    "modifier": -1.5,
    "keeps_noun": -2.0,
    "number_clash": -1.0,
    "extra_words": -0.3,
    # From the language model: the entity, and words like it, suit the slot; the old word was part of a set phrase.
    "fit": 0.5,
    "support": 0.5,
    "set_phrase": -0.3,
}
# Slots that the language model looks at: right choices against time.
SHORTLIST = 6


@dataclass
class Candidate:
    slot: Slot
    reading: Reading
    signs: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signs.items())


def choose(requests: Sequence[Request], space: WordSpace, language_model: InfillerModel) -> None:
    open_requests = [request for request in requests if not _follow_instead_of(request)]
    candidates = [_candidates(request) for request in open_requests]
    space.prepare(
        [_entity(request).lower() for request in requests]
        + [reading.head.lower() for request in requests for reading in read_entity(_entity(request))]
        + [_compared(candidate) for group in candidates for candidate in group]
    )
    shortlists = [_shortlist(request, group, space) for request, group in zip(open_requests, candidates, strict=True)]
    contests = [
        (request.text, shortlist)
        for request, shortlist in zip(open_requests, shortlists, strict=True)
        if len(shortlist) > 1
    ]
    slots = [(text, [(candidate.slot, candidate.reading) for candidate in shortlist]) for text, shortlist in contests]
    for (_, shortlist), results in zip(contests, probe_slots(slots, space, language_model), strict=True):
        for candidate, signs in zip(shortlist, results, strict=True):
            candidate.signs.update(signs or {"fit": -math.inf})
    for request, shortlist in zip(open_requests, shortlists, strict=True):
        if shortlist:
            best = max(shortlist, key=lambda candidate: candidate.score)
            _replace_mentions(request, best.slot, best.reading)
        else:
            request.exchange = replace(request.exchange, status="no_candidate")


def _entity(request: Request) -> str:
    return request.exchange.entity or ""


def _follow_instead_of(request: Request) -> bool:
    words = (request.settings.instead_of or "").strip()
    if words and (found := named_slot(request.text, words, read_entity(_entity(request)))):
        _replace_mentions(request, *found)
    elif words:
        request.exchange = replace(request.exchange, status="not_found")
    return bool(words)


def _replace_mentions(request: Request, slot: Slot, reading: Reading) -> None:
    mentions = all_mentions(request.text, slot, reading, read_entity(_entity(request)))
    request.exchange = replace(
        request.exchange,
        original=slot.span,
        mentions=[mention.span for mention, _ in mentions],
        edits=place_everywhere(request.text, mentions),
    )


def _candidates(request: Request) -> list[Candidate]:
    text, readings = request.text, read_entity(_entity(request))
    if request.settings.preset == "paper":
        slots = [slot for slot in find_slots(text, readings[0]) if not slot.keeps_noun]
        found = [Candidate(slot, readings[0]) for slot in slots]
    else:
        found = [Candidate(slot, reading) for reading in readings for slot in find_slots(text, reading)]
    found = found or [Candidate(slot, readings[0]) for slot in any_word_slots(text)]
    return [candidate for candidate in found if not _is_entity_itself(text, candidate)]


def _is_entity_itself(text: Text, candidate: Candidate) -> bool:
    reading, slot = candidate.reading, candidate.slot
    return slot.core.text.lower() == reading.bare(text.tags[slot.head.i]).lower()


def _compared(candidate: Candidate) -> str:
    slot = candidate.slot
    return (slot.span if candidate.reading.after else slot.core).text.lower()


def _shortlist(request: Request, candidates: list[Candidate], space: WordSpace) -> list[Candidate]:
    text, preset = request.text, request.settings.preset
    entity = space.vector(_entity(request).lower())
    similarities = space.vectors([_compared(candidate) for candidate in candidates]) @ entity
    counts = Counter(text.lower)
    distinct: dict[tuple, Candidate] = {}
    for candidate, similarity in zip(candidates, similarities.tolist(), strict=True):
        candidate.signs = {"similarity": similarity}
        if preset != "paper":
            candidate.signs |= _signs(text, candidate, counts, space)
        # One mention stands for all those of a word.
        key = (candidate.slot.span.text.lower(), candidate.reading.kind)
        if key not in distinct or candidate.score > distinct[key].score:
            distinct[key] = candidate
    ranked = sorted(distinct.values(), key=lambda candidate: -candidate.score)
    return ranked[: SHORTLIST if preset == "default" else 1]


def _signs(text: Text, candidate: Candidate, counts: Counter[str], space: WordSpace) -> dict[str, float]:
    slot, reading = candidate.slot, candidate.reading
    head = slot.head
    is_modifier = head.dep_ == "compound"
    lost = [] if slot.keeps_noun else [word.lower_ for word in slot.span]
    is_plural = text.tags[head.i] in ("NNS", "NNPS")
    return {
        "reading": reading.log_prior,
        "subject": float(head.dep_ in ("nsubj", "nsubjpass", "ROOT")),
        "lateness": min(1.0, head.i / 20),
        "mentions": float(counts[head.lower_] > 1 and not slot.keeps_noun),
        "sentiment": min(1.5, sum(abs(valence(word)) for word in lost) / 2),
        "modifier": float(is_modifier and reading.kind == "noun"),
        "keeps_noun": float(slot.keeps_noun),
        "number_clash": float(reading.kind == "noun" and reading.is_plural != is_plural),
        "extra_words": len(lost) - 1,
    }
