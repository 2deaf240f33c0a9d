"""What speaks for and against a slot as the place for the replacement entity."""

from collections import Counter

from ...lang.en.lexicon import look_up, valence
from ...lang.en.phrases import Reading
from ...lang.en.slots import Slot
from ...lang.en.text import QUANTITY_LABELS, Text
from ...lang.en.wordlists import PERSON_NOUNS
from ..common.choices import Choice

# What each sign is worth, in about nats. Fitted to right choices in tests/cases and to the yardstick together.
WEIGHTS = {
    # The words are related by the sentence encoder, and of one sort by the language model's word vectors.
    "similarity": 10.0,
    "likeness": 10.5,
    # The entity is likely to be of the slot's part of speech.
    "reading": 1.8,
    # The slot is what the text is about, so that the whole result is about the entity.
    "subject": 0.6,
    "lateness": -5.4,
    "repeated": 1.9,
    "topic": 34.0,
    # Replacing the slot would lose or turn sentiment, leave half a compound, or need repairs that may go wrong.
    "sentiment": -4.5,
    "turns": -4.0,
    "modifier": -3.2,
    "keeps_noun": -3.8,
    "number_clash": -2.0,
    "drops_article": -0.6,
    "drops_preposition": -4.5,
    # A name, a date or an amount suits only an entity of its own sort.
    "other_sort": -4.0,
    # From the language model: the entity suits the slot; the old word was part of a set phrase; the swap costs
    # so much fluency, for the text's length, that the result is garbled.
    "fit": 0.7,
    "set_phrase": -0.2,
    "garbling": -9.0,
}
# For a verb or an adjective, reading well counts for more, and the place in the sentence for less.
PREDICATE_WEIGHTS = WEIGHTS | {
    "lateness": -1.5,
    "subject": 0.0,
    "repeated": 0.0,
    "fit": 1.0,
    "sentiment": -6.5,
    "reading": 3.0,
}
# From this token on, all are equally late.
LATE = 20
# The likeness of two words of one sort, such as "week" and "month".
SAME_SORT = 0.35
# A common noun reads better in a name's place than in a date's.
NAME_SHARE = 0.5


def score(choice: Choice) -> float:
    weights = WEIGHTS if choice.is_topical else PREDICATE_WEIGHTS
    return sum(weights[name] * value for name, value in choice.signs.items())


def add_signs_from_text(text: Text, candidates: list[Choice], *, is_topical: bool) -> None:
    counts = Counter(text.lower)
    for candidate in candidates:
        slot, reading = candidate.slot, candidate.reading
        candidate.is_topical = is_topical
        head, is_noun = slot.head, reading.kind == "noun"
        # An entity that has sentiment of its own belongs where the sentiment is.
        lost = [] if slot.keeps_noun or valence(reading.head.lower()) else [word.lower_ for word in slot.span]
        candidate.signs |= {
            "reading": reading.log_prior,
            "subject": head.dep_ in ("nsubj", "nsubjpass", "ROOT"),
            "lateness": min(1.0, head.i / LATE),
            "repeated": counts[head.lower_] > 1 and not slot.keeps_noun,
            "sentiment": min(1.5, sum(abs(valence(word)) for word in lost) / 2),
            "modifier": head.dep_ == "compound" and is_noun,
            # A second adjective rarely sits well with the first.
            "keeps_noun": slot.keeps_noun * (1 + any(word.dep_ == "amod" for word in head.lefts)),
            "number_clash": is_noun and reading.is_plural != (text.tags[head.i] in ("NNS", "NNPS")),
            "other_sort": _is_special(text, slot, reading) * max(0.0, 1 - candidate.signs["likeness"] / SAME_SORT),
            "drops_preposition": not reading.after and slot.span[-1].dep_ == "prep",
            # The article of "the Netherlands" belongs to that name.
            "drops_article": slot.drops_article * (-1 if head.ent_type_ in ("GPE", "LOC") else 1),
        }


def _is_special(text: Text, slot: Slot, reading: Reading) -> float:
    if reading.kind == "adverbial":
        return 0.0
    is_quantity = slot.head.ent_type_ in QUANTITY_LABELS or slot.head.dep_ == "npadvmod"
    is_person = slot.head.ent_type_ == "PERSON" and text.is_name(slot.head) and not slot.head.is_lower
    is_thing = not reading.is_name and look_up(reading.head).lemmas.isdisjoint(PERSON_NOUNS)
    return (
        1.0
        if is_quantity or (is_person and is_thing)
        else NAME_SHARE * (text.is_name(slot.head) and not reading.is_name)
    )
