"""The words and phrases that could fill a gap, from the writer and from the infiller."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Span

from ....core.candidates import Models
from ....core.edits import Edit
from ....core.tokens import offsets
from ....english.grammar import rewritable
from ....english.grammar.rewritable import is_proper, with_any_article, with_fills
from ....english.words import lexicon
from ....english.words.casing import apply_case
from ....english.words.lexicon import look_up, writable_words
from ....english.words.measuring import stem
from ....english.words.strings import with_topic
from ....models.causal_lm import CausalLM
from ....models.protocol import Cloze, Guesses
from ....models.space import WordSpace, space_of
from ...clozes import make_cloze
from ...fitted import Features
from ...passages import Passage
from ..fast.fit import log_fit

# The writer's likeliest tokens that are looked at, and the words that are taken from each source.
N_PIECES, N_WRITTEN, N_ANALOGIES, N_GUESSED = 60, 8, 4, 5
# Of the words that start with one token, the commonest this many are weighed, and the best few of those checked.
N_COMPLETIONS, N_CHECKED = 150, 6
# In choosing among those, what the cosine with the entity is worth against the logarithm of the frequency.
RELATEDNESS = 12.0

_BY_FIRST_PIECE: WeakKeyDictionary[object, dict[str, list[str]]] = WeakKeyDictionary()


class Place(NamedTuple):
    """A gap, in its passage as that now stands."""

    passage: Passage
    span: Span
    # Words that no fill may repeat.
    barred: frozenset[str]

    @property
    def old(self) -> str:
        return self.span.text if self.is_name else self.span.text.lower()

    @property
    def is_name(self) -> bool:
        return is_proper(self.passage.text, self.span[-1])

    @property
    def tag(self) -> str:
        return self.passage.text.tags[self.span[-1].i]

    @property
    def before(self) -> str:
        return self.passage.between(end=self.span.start_char)

    def filled(self, words: str) -> Passage:
        text = self.passage.text
        fill = Edit(*offsets(self.span), apply_case(words, text.case_at(self.span[0])), "fill")
        return self.passage._replace(edits=with_fills(text, self.passage.edits, [fill]))

    def spelt(self, word: str) -> str:
        """A capital that the place asks for is no part of a word."""
        return word if self.is_name or self.passage.text.case_at(self.span[0]) == "as_given" else word.lower()

    def allows(self, word: str) -> bool:
        lemmas = look_up(word.lower()).lemmas
        may_fill = rewritable.may_fill(
            word, self.span[-1].text, self.tag, self.is_name and not self.span.text.islower()
        )
        return may_fill and self.barred.isdisjoint([*lemmas, stem(word.lower())])

    def allows_phrase(self, words: str) -> bool:
        *modifiers, head = words.split()
        return self.allows(head) and all(rewritable.may_fill(word, head, "", self.is_name) for word in modifiers)


@dataclass
class Proposal:
    words: str
    # The new word among them, and the old words that it stands for.
    word: str
    replaced: str
    features: Features = field(default_factory=dict)


def propose_fills(places: Sequence[Place], models: Models) -> list[list[Proposal]]:
    """The proposals for each place, with what the infiller makes of them. The first is the old words."""
    space = space_of(models["encoder"])
    # A compound may change as a whole, or in either word alone.
    parts = [(index, part) for index, place in enumerate(places) for part in _parts(place)]
    written = _written([part for _, part in parts], models["writer"], space)
    clozes = [_cloze(part, words) for (_, part), words in zip(parts, written, strict=True)]
    proposals: list[dict[str, Proposal]] = [{} for _ in places]
    for (index, part), words, (guesses,) in zip(parts, written, models["model"].guess(clozes), strict=True):
        whole = places[index].span
        before, after = (
            places[index].spelt(whole.doc[a:b].text)
            for a, b in ((whole.start, part.span.start), (part.span.end, whole.end))
        )
        options = [part.old, *words, *_guessed(part, guesses)]
        space.prepare(word.lower() for option in options for word in (option, option.split()[-1]))
        for word in options:
            features = {"guessed": log_fit(word.split()[-1], guesses, space), "is_part": len(part.span) < len(whole)}
            phrase = f"{before} {word} {after}".strip() if word != part.old else places[index].old
            proposals[index].setdefault(phrase, Proposal(phrase, word, part.old, features))
    return [list(group.values()) for group in proposals]


def guessed_before(places: Sequence[Place], models: Models) -> list[float]:
    """How well the infiller finds that each place's old word suited the original."""
    space = space_of(models["encoder"])
    clozes = [_cloze(place._replace(passage=place.passage.original), []) for place in places]
    space.prepare(place.span[-1].lower_ for place in places)
    answers = models["model"].guess(clozes)
    return [log_fit(place.span[-1].text, guesses, space) for place, (guesses,) in zip(places, answers, strict=True)]


def _parts(place: Place) -> list[Place]:
    span = place.span
    is_compound = len(span) == 2 and rewritable.is_compound(span[0], span[1]) and not place.is_name
    return [place, place._replace(span=span[1:]), place._replace(span=span[:1])] if is_compound else [place]


def _cloze(place: Place, wanted: Sequence[str]) -> Cloze:
    passage = place.passage
    before, after = (
        with_topic(passage.new, with_any_article(place.before)),
        passage.between(place.span.end_char),
    )
    shown = [apply_case(word, passage.text.case_at(place.span[0])) for word in wanted]
    return make_cloze([before, after], [[place.span[-1].text, *shown]])


def _guessed(place: Place, guesses: Guesses) -> list[str]:
    spelt = (place.spelt(guess) for guess in sorted(guesses, key=lambda guess: -round(guesses[guess], 3)))
    return list(islice((words for words in spelt if words and place.allows_phrase(words)), N_GUESSED))


def _written(places: Sequence[Place], writer: CausalLM, space: WordSpace) -> list[list[str]]:
    """The words that the writer would go on with in a rewrite, and those that complete an analogy."""
    openings = [rewritable.openings(place.passage.text, place.span, place.before) for place in places]
    queries = [p.passage.query(p.passage.rewritten_to(o)) for p, own in zip(places, openings, strict=True) for o in own]
    pieces = iter(writer.next_pieces(queries, N_PIECES))
    analogies = writer.next_pieces([place.passage.analogy(place.old, "") for place in places], N_PIECES)
    found = []
    for place, own, analogous in zip(places, openings, analogies, strict=True):
        count = N_WRITTEN // len(own) + 1
        words = [word for _ in own for word in _likeliest(place, next(pieces), count, writer, space)]
        found.append(list(dict.fromkeys([*words, *_likeliest(place, analogous, N_ANALOGIES, writer, space)])))
    return found


def _likeliest(place: Place, pieces: dict[str, float], count: int, writer: CausalLM, space: WordSpace) -> list[str]:
    """A token's probability is shared among the words that start with it and may stand here."""
    estimates: dict[str, float] = {}
    for piece, log_probability in pieces.items():
        if sum(estimate > log_probability for estimate in estimates.values()) >= count:
            break
        for word, log_share in _completions(place, _by_first_piece(writer).get(piece, []), space):
            estimates.setdefault(word, log_probability + log_share)
    return sorted(estimates, key=lambda word: -round(estimates[word], 3))[:count]


def _completions(place: Place, words: Sequence[str], space: WordSpace) -> Iterator[tuple[str, float]]:
    entity, frequency = space.vector(place.passage.new.lower()), lexicon.frequency
    weights = {
        word: frequency(word.lower()) * math.exp(RELATEDNESS * (space.known.get(word.lower(), 0 * entity) @ entity))
        for word in words[:N_COMPLETIONS]
    }
    ranked = sorted(weights, key=lambda word: -weights[word])[:N_CHECKED]
    allowed = list(islice((word for word in ranked if place.allows(place.spelt(word))), 2))
    # Where the token is the old word, or another that is barred, that is most likely what the writer meant.
    total = sum(weights[word] for word in dict.fromkeys([*allowed, *(word for word in ranked[:1] if len(word) > 3)]))
    return ((place.spelt(word), math.log(weights[word] / total)) for word in allowed)


def _by_first_piece(writer: CausalLM) -> dict[str, list[str]]:
    if writer.weights not in _BY_FIRST_PIECE:
        words = [form for word in writable_words() for form in (word, word.capitalize())]
        table = defaultdict(list)
        for word, piece in zip(words, writer.first_pieces(words), strict=True):
            table[piece].append(word)
        _BY_FIRST_PIECE[writer.weights] = dict(table)
    return _BY_FIRST_PIECE[writer.weights]
