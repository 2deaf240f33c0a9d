"""First names: which words are one, and the name that takes its place throughout a text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...english.grammar.agreement import agree_possessive
from ...english.grammar.dates import preposition_for
from ...english.grammar.mentions import is_subject
from ...english.grammar.pronouns import FAMILY
from ...english.grammar.slots import single
from ...english.grammar.text import Text
from ...english.words.casing import like
from ...english.words.first_names import genders_of_name, is_usual_name, other_first_name
from ...english.words.lexicon import look_up
from ...english.words.people import gender_of, is_group, is_person, is_title, nouns, read_name
from .capitals import THINGS, Capitals
from .rulings import AT_TARGET, CLOSE, LEFT_OVER, LIKELY, SURE, Ruling

_ACTING = ("nsubj", "nsubjpass", "dobj", "dative", "poss")


class FirstName(NamedTuple):
    token: Token
    # How surely it is one.
    grade: int
    # What a title before it calls for.
    gender: str | None


def turn_names(text: Text, capitals: Capitals, turns: Mapping[str, str]) -> Iterator[Ruling]:
    """A ruling for each name, however often it stands."""
    mentions: dict[str, list[FirstName]] = defaultdict(list)
    for name in _first_names(text, capitals):
        mentions[name.token.lower_].append(name)
    taken, pronouns = set(text.lower), {FAMILY.get(word, "") for word in text.counts} & turns.keys()
    for word, own in mentions.items():
        grade, listed = min(name.grade for name in own), genders_of_name(word)
        found = [name for name in own if name.grade > 0]
        # Where the lists don't tell, a name goes by the text's pronouns, if those are all alike.
        genders = {name.gender or "" for name in own} & turns.keys() or (listed if len(listed) == 1 else pronouns)
        if len(genders) != 1 or (len(listed) > 1 and turns["he"] == "they"):
            yield Ruling((), LEFT_OVER if found and genders and not listed else LIKELY)
        elif (new := turns[gender := min(genders)]) == gender:
            yield from [AT_TARGET] * bool(found)
        elif not found:
            yield Ruling((), -max(name.grade for name in own))
        else:
            other = other_first_name(word, new, taken)
            taken.add(other.lower())
            edits = [text.edit(name.token, like(other, name.token.text), "entity") for name in found]
            edits += [e for name in found for e in agree_possessive(text, single(name.token), other, plural=False)]
            yield Ruling(edits, min(abs(grade), SURE if len(listed) == 1 else CLOSE))


def _first_names(text: Text, capitals: Capitals) -> Iterator[FirstName]:
    named = [(run, words) for run in capitals.runs if (words := _name_in(run))]
    people = [(run, words) for run, words in named if not capitals.ends_as_thing(run)]
    full = [(run, words, grade) for run, words in people if len(words) > 1 and (grade := _grade_of_full(text, words))]
    given = {word.lower_ for _, words, grade in full for word in words[:-1] if grade > 0}
    family = {words[-1].lower_ for _, words, _ in full} - given
    for run, words, grade in full:
        for word in words[:-1]:
            if word.is_alpha and len(word) > 1 and (word == words[0] or genders_of_name(word.text)):
                yield FirstName(word, grade, _titled(run, words))
    for run, words in people:
        word = words[0]
        # "Sir John", but "Mr. John".
        is_family = word.lower_ in family or (len(run) > 1 and is_title(run[0].text) and not read_name(run.text).given)
        if len(words) == 1 and not is_family and (grade := _grade_alone(text, word, is_known=word.lower_ in given)):
            yield FirstName(word, SURE if len(run) > 1 and genders_of_name(word.text) else grade, _titled(run, words))
    for run, words in named:
        if genders_of_name(words[0].text) and len(run) == 2 and capitals.ends_as_thing(run):
            yield FirstName(words[0], -CLOSE, None)


def _name_in(run: Span) -> Span:
    """The run without its titles, and without what stands before the person whom the recogniser found."""
    start = next((word.i for word in run if word.ent_type_ == "PERSON"), run.start)
    words = (word for word in run.doc[start : run.end] if not word.is_punct)
    for word in words:
        is_role = is_title(word.text) or is_person(word.text) or is_group(word.text)
        if not is_role or (genders_of_name(word.text) and not gender_of(word.text)):
            return run.doc[word.i : run.end]
    return run[:0]


def _titled(run: Span, words: Span) -> str | None:
    return gender_of(words[0].nbor(-1).text) if run.start < words.start else None


def _grade_of_full(text: Text, words: Span) -> int:
    """0 for words that are plainly no person's name."""
    first, last = words[0], words[-1]
    if not is_usual_name(first.text):
        is_word = look_up(first.lower_).tags or (not genders_of_name(first.text) and look_up(last.lower_).tags)
        is_short = len(first) < 3 and not genders_of_name(first.text)
        return CLOSE if last.ent_type_ == "PERSON" and not (is_word or is_short) else 0
    if last.ent_type_ == "PERSON":
        return SURE
    is_place = last.ent_type_ in THINGS and last.head.lower_ in ("in", "at", "near")
    return -CLOSE if is_place or text.lower[words.start - 1] == "the" else CLOSE if last.ent_type_ in THINGS else LIKELY


def _grade_alone(text: Text, word: Token, *, is_known: bool) -> int:
    """Alone, "Florence" may be a town, "May" a month, "Hope" a word, and an unusual name a surname."""
    role = word.head if word.dep_ in ("conj", "appos") else word
    is_bare = not any(each.dep_ == "det" for each in word.lefts)
    acts = is_bare and (
        role.dep_ in _ACTING or is_subject(word) or role.head.lower_ in ("with", "by") or is_person(role.head.text)
    )
    is_someone = word.ent_type_ == "PERSON"
    if not (is_known or is_usual_name(word.text)):
        return -CLOSE if is_someone and role.dep_.startswith("nsubj") else 0
    if word.lower_ in nouns("place") or preposition_for(word.text) is not None:
        if role.head.lower_ in ("in", "at", "near") or word.ent_type_ == "DATE":
            return 0
        is_place = word.ent_type_ in ("GPE", "LOC") and not is_known
        is_acting = acts and (role.dep_.startswith("nsubj") or not is_place)
        return (LIKELY if is_known else CLOSE) if is_acting or is_someone else -CLOSE
    if look_up(word.lower_).tags and not is_someone:
        return (LIKELY if is_known else CLOSE) if acts or (is_known and text.is_name(word)) else -CLOSE
    return SURE if is_known else LIKELY if is_bare else -CLOSE
