"""A person's pronouns, titles and gendered nouns follow a change of gender."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.candidates import Doubt
from ...core.edits import Edit
from ...core.tokens import offsets
from ...english.grammar.doubts import standing_in
from ...english.grammar.pronouns import FAMILY, FORMS, REFLEXIVE, doubt_of_form, turned
from ...english.grammar.text import Text
from ...english.words.casing import like
from ...english.words.people import counterpart, gender_of, is_person
from .coreference import Reference, Referent, resolve

# From this lead on, a rival for a pronoun raises no doubt.
CLEAR_LEAD = 6.0


class Transition(NamedTuple):
    """Someone whose pronouns are to be `target`."""

    mentions: Sequence[Span]
    # What the old words call for, if anything.
    gender: str | None
    target: str


def follow_genders(
    text: Text, people: Sequence[Transition], pronouns: Mapping[str, str]
) -> tuple[list[Edit], list[Doubt]]:
    """`pronouns` are those that were swapped themselves, whoever they mean."""
    if not people and not pronouns:
        return [], []
    referents = [Referent(person.mentions[0].text, person.gender, target=person.target) for person in people]
    known = {_noun_of(span).i: one for one, person in zip(referents, people, strict=True) for span in person.mentions}
    targets = {one: person.target for one, person in zip(referents, people, strict=True)}
    references = resolve(text, known, ("he", "she", *_other_families(text, people, pronouns)))
    targets |= {
        each.referent: pronouns[family] for each in references if (family := FAMILY[each.pronoun.lower_]) in pronouns
    }
    edits = list(_descriptions(text, targets))
    doubts: list[Doubt] = []
    contested: dict[tuple, list[Reference]] = defaultdict(list)
    for reference in references:
        family = FAMILY[reference.pronoun.lower_]
        target = pronouns.get(family) or targets.get(reference.referent, family)
        edits += turned(text, reference.pronoun, target)
        # A later pronoun goes the way of the first, however sure it seems.
        contest = reference.referent, reference.rival, family
        if reference.rival and (reference.lead < CLEAR_LEAD or contest in contested) and family not in pronouns:
            contested[contest].append(reference)
        doubts += filter(None, [doubt_of_form(text, reference.pronoun, target)])
    for (referent, rival, family), group in contested.items():
        if targets.get(referent, family) != targets.get(rival, family):
            doubts.append(_whose(text, group, targets.get(referent, family), targets.get(rival, family)))
    return edits, doubts


def _noun_of(mention: Span) -> Token:
    root = mention.root
    is_adjective = root.dep_ == "amod" or (root.dep_ == "compound" and root.is_lower and is_person(root.head.text))
    return root.head if is_adjective else mention[-1] if mention[-1].is_title else root


def _other_families(text: Text, people: Sequence[Transition], pronouns: Mapping[str, str]) -> list[str]:
    """ "They" is taken for one person only in a text that has no "he" or "she"."""
    is_neutral = any(person.gender in (None, "they") for person in people) and not any(
        FAMILY.get(word) in ("he", "she") for word in text.counts
    )
    return [*pronouns, *["they"] * (is_neutral and not any(s.root.conjuncts for p in people for s in p.mentions))]


def _descriptions(text: Text, targets: Mapping[Referent, str]) -> Iterator[Edit]:
    for referent, target in targets.items():
        for word in referent.descriptions:
            if other := counterpart(word.text, target, is_title=word.is_title and word.dep_ == "compound"):
                yield text.edit(word, like(other, word.text))


def _whose(text: Text, group: Sequence[Reference], target: str, other_target: str) -> Doubt:
    """The judge is asked whom the pronoun suits, and whose name reads better in its place."""
    pronoun, referent, rival, lead = group[0]
    assert rival is not None
    reflexive, where = FORMS[FAMILY[pronoun.lower_]][REFLEXIVE], offsets(pronoun)

    def tests(one: Referent) -> Iterable[tuple[str, str]]:
        # An occupation says nothing of gender.
        called = one.label if one.label[0].isupper() or gender_of(one.label.split()[-1]) else "The person"
        yield f"{called} introduced", f" {reflexive}"
        yield standing_in(text, where, one.label + "'s" * (pronoun.dep_ == "poss"))

    taken, other = (
        [edit for each in group for edit in turned(text, each.pronoun, to)] for to in (target, other_target)
    )
    return Doubt(taken, other, lead, list(zip(tests(referent), tests(rival), strict=True)))
