"""A person's pronouns, titles and gendered nouns follow a change of gender."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.candidates import Doubt
from ...core.edits import Edit, Offsets
from ...core.tokens import offsets
from ...english.grammar.doubts import Doubts
from ...english.grammar.pronouns import FAMILY, doubt_of_form, family_at, her_as, turned
from ...english.grammar.text import Text
from ...english.words.casing import like
from ...english.words.people import GENDERS, SEXES, counterpart, gender_of, is_person
from .coreference import Referent, described_by, resolve
from .referents import answers_for

# How many of the nearest swapped people a word is asked about, so that time is linear.
N_NEAREST = 3


class Transition(NamedTuple):
    """Someone whose pronouns are to be `target`."""

    mentions: Sequence[Span]
    # What the old words call for, if anything.
    gender: str | None
    target: str


def follow_genders(
    text: Text, people: Sequence[Transition], pronouns: Mapping[str, str], doubts: Doubts
) -> Iterator[Edit]:
    """`pronouns` are those that were swapped themselves, whoever they mean."""
    if not people and not pronouns:
        return
    families = ("he", "she", *_other_families(text, people, pronouns))
    choice = _Choice(text, people, families, doubts)
    for token in text.doc:
        if (family := family_at(token)) in families and token.i not in choice.known:
            target = pronouns.get(family) or choice.target_of(token, "pronoun", family) or family
            doubt = doubt_of_form(text, token, target)
            yield from [her_as(text, token, target, owns=doubts.holds(doubt))] if doubt else turned(text, token, target)
        elif (gender := _gender_of(text, token)) and token.i not in choice.mentioned:
            referent = choice.guesses.get(token.i)
            own = pronouns.get(referent.pronoun or "") if referent else None
            if gender in pronouns and not doubts.holds(Doubt("noun", offsets(token), bool(own))):
                own = None
            if (wanted := own or choice.target_of(token, "noun", gender)) not in (None, gender):
                if other := counterpart(token.text, wanted, is_title=token.is_title and token.dep_ == "compound"):
                    yield text.edit(token, like(other, token.text))
                elif wanted in GENDERS:
                    doubts.weigh(Doubt("unknown", offsets(token)))


class _Choice:
    """Which of the swapped people a word means, if any."""

    def __init__(self, text: Text, people: Sequence[Transition], families: tuple[str, ...], doubts: Doubts) -> None:
        self._text, self._doubts = text, doubts
        self._people = {Referent(one.gender, one.target, one.mentions[0].text.istitle()): one for one in people}
        self.known = {_noun_of(span).i: one for one, person in self._people.items() for span in person.mentions}
        self.mentioned = {*self.known, *(token.i for person in people for span in person.mentions for token in span)}
        self.guesses = resolve(text, self.known, families)
        self._is_alone = len(set(self.guesses.values())) == 1
        self._places = {one: sorted(map(offsets, person.mentions)) for one, person in self._people.items()}
        self._answers = {one: answers_for(text, _namings(person)) for one, person in self._people.items()}

    def target_of(self, word: Token, kind: str, gender: str) -> str | None:
        guess = self.guesses.get(word.i)
        guess = guess if guess in self._people else None
        is_plain = self._is_alone and guess is not None and gender != "they"
        if is_plain or (kind == "noun" and _is_title(word)) or not self._text.is_free(word):
            return guess.target if guess else None
        able = [one for one, person in self._people.items() if person.gender in (None, gender) or one is guess]
        able.sort(key=lambda one: (one is not guess, abs(self._named_at(one, word)[0] - word.idx)))
        odds = {
            one: self._doubts.weigh(
                Doubt(kind, offsets(word), one is guess, self._answers[one], self._named_at(one, word))
            )
            for one in able[:N_NEAREST]
            if one.target != gender
        }
        best = max(odds, key=odds.__getitem__, default=None)
        return best.target if best and odds[best] > 0 else None

    def _named_at(self, one: Referent, word: Token) -> Offsets:
        """The last mention before a word, or else the first."""
        return self._places[one][max(0, bisect_left(self._places[one], (word.idx,)) - 1)]


def _gender_of(text: Text, word: Token) -> str | None:
    is_noun = text.kind(word) == "noun" or word.is_title or word.lower_ in SEXES
    return gender_of(word.text) if is_noun else None


def _is_title(word: Token) -> bool:
    """It belongs to the name that it stands before, or is a piece of."""
    return word.is_title and any(each.is_title for each in word.doc[word.i + 1 : word.i + 2])


def _noun_of(mention: Span) -> Token:
    root = mention.root
    is_adjective = root.dep_ == "amod" or (root.dep_ == "compound" and root.is_lower and is_person(root.head.text))
    return root.head if is_adjective else mention[-1] if mention[-1].is_title else root


def _namings(person: Transition) -> list[Span]:
    """A common noun goes by its head, and by the name that the text gives it: "our nurse, Ann", "Ann is a nurse"."""
    namings = []
    for span in person.mentions:
        noun = _noun_of(span)
        beside = [word for word in noun.rights if word.dep_ == "appos"] + [described_by(noun)]
        words = [noun, *(word for word in beside if word is not None and word.tag_ == "NNP")]
        namings += [span] if span[-1].text[0].isupper() else [span.doc[word.i : word.i + 1] for word in words]
    return namings


def _other_families(text: Text, people: Sequence[Transition], pronouns: Mapping[str, str]) -> list[str]:
    """ "They" is taken for one person only in a text that has no "he" or "she"."""
    is_neutral = any(person.gender in (None, "they") for person in people) and not any(
        FAMILY.get(word) in ("he", "she") for word in text.counts
    )
    return [*pronouns, *["they"] * (is_neutral and not any(s.root.conjuncts for p in people for s in p.mentions))]
