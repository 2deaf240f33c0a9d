"""Gendered nouns and titles, but not those in the name of a work, a place or a firm, nor a surname."""

import re
from collections.abc import Iterator, Mapping

from spacy.tokens import Span, Token

from ...core.tokens import POSSESSIVE_ENDINGS, offsets
from ...english.grammar.agreement import agree_possessive, delete
from ...english.grammar.pronouns import FAMILY
from ...english.grammar.slots import single
from ...english.grammar.text import Text
from ...english.words.casing import apply_case, like
from ...english.words.first_names import genders_of_name
from ...english.words.people import SEXES, counterpart, gender_of, is_honorific, is_person, is_title, singular
from .capitals import THINGS, Capitals
from .rulings import AT_TARGET, CLOSE, LEFT_OVER, LIKELY, SURE, Ruling

# Anyone can be called these, so they turn only in a text that is about a man.
_UNMARKED = {"actor": "actress", "hero": "heroine", "landlord": "landlady"}
_OFFICE = re.compile(r"(?!wo)\w{3,}man")
_RANKS = ("first", "grand", "crown", "great", "best", "dear", "vice", "deputy", "dowager", "step", "ex")


def turn_nouns(text: Text, capitals: Capitals, turns: Mapping[str, str]) -> Iterator[Ruling]:
    surnames = {run[-1].text for run in capitals.runs if len(run) > 1 and _is_surname(run)}
    is_of_man = {FAMILY.get(word) for word in text.counts} & turns.keys() == {"he"}
    for token in text.doc:
        if token.lower_ in _UNMARKED and is_of_man and turns["he"] == "she" and not capitals.is_quoted(token):
            yield Ruling([text.edit(token, like(_UNMARKED[token.lower_], token.text))], LIKELY)
        gender = _gender(token)
        is_noun = text.kind(token) in ("noun", "adjective") or token.i in capitals.run_at
        if gender not in turns or not is_noun or token.text in surnames or _is_abbreviation(text, token):
            continue
        run = capitals.run_at.get(token.i)
        grade = _grade_in_name(text, capitals, run, token) if run else _grade_of_word(text, token)
        if turns[gender] == gender:
            yield from [AT_TARGET] * (grade > 0)
        elif grade < 0:
            yield Ruling((), -grade)
        else:
            ruling = _turned(text, token, turns, gender, is_title=_is_title(text, token, run))
            yield ruling._replace(grade=min(grade, ruling.grade))


def _gender(noun: Token) -> str:
    return gender_of(noun.text) or gender_of(singular(noun.text)) or ""


def _is_abbreviation(text: Text, word: Token) -> bool:
    """As in "200 ms" and "MS Word"."""
    following = text.doc[word.i + 1 : word.i + 2]
    if is_honorific(word.text) and word.is_upper:
        return not any(each.is_upper for each in following)
    return word.text in ("ms", "gal") and word.i > 0 and word.nbor(-1).like_num


def _is_surname(run: Span) -> bool:
    """The "King" of "Stephen King" and of "Mr. King"."""
    before = run[-2].text
    is_named = is_honorific(before) or genders_of_name(before) or run[-2].shape_ == "X."
    return bool(is_named) and not is_honorific(run[-1].text)


def _is_title(text: Text, token: Token, run: Span | None) -> bool:
    return run is not None and (token.i + 1 < run.end or text.lower[run.end : run.end + 1] == ["of"])


def _grade_of_word(text: Text, token: Token) -> int:
    """How surely it means someone: not in "mother tongue", "king-size" or "Man, it's cold"."""
    after = text.string[offsets(token)[1] :][:7].lower()
    if token.lower_ in SEXES or after == "-in-law":
        return LIKELY
    if after[:1] == "-" and after[1:2].isalpha():
        return -LIKELY
    if token.dep_ in ("compound", "amod") and token.head.i == token.i + 1 and token.head.is_lower:
        return CLOSE if is_person(token.head.text) or not gender_of(token.text) else -CLOSE
    is_anyone = text.lower[token.i - 1 : token.i + 1] == ["you", "guys"]
    return -CLOSE if token.dep_ == "intj" or is_anyone else SURE


def _grade_in_name(text: Text, capitals: Capitals, run: Span, token: Token) -> int:
    is_last, before = token.i == run.end - 1, text.doc[max(0, run.start - 3) : run.start]
    if is_honorific(token.text) and not capitals.is_quoted(token):
        return SURE
    if capitals.ends_as_thing(run):
        return -LIKELY
    if token.i > run.start and is_last:
        word = next(word for word in reversed(run[:-1]) if not word.is_punct)
        is_rank = (
            word.lower_ in _RANKS or word.ent_type_ == "NORP" or is_title(word.text) or _OFFICE.fullmatch(token.lower_)
        )
        return CLOSE if is_rank and token.ent_type_ not in ("PERSON", "WORK_OF_ART") else -CLOSE
    # "The House of Lords", "a School for Boys", and "Queens".
    is_plural = not gender_of(token.text) and token.lower_ not in SEXES
    if is_plural and (token.ent_type_ in THINGS or any(word.is_title for word in before)):
        return -CLOSE
    if token.ent_type_ in THINGS and (token.ent_type_ == "WORK_OF_ART" or text.lower[run.start - 1] == "in"):
        return -CLOSE
    is_inside = token.ent_iob_ == "I" and len(before) > 1 and before[-2].is_title and before[-1].pos_ == "ADP"
    return -CLOSE if is_inside and token.ent_type_ == "ORG" and not is_person(before[-2].text) else LIKELY


def _turned(text: Text, token: Token, turns: Mapping[str, str], own: str, *, is_title: bool) -> Ruling:
    gender, is_plural = turns[own], not gender_of(token.text)
    new = counterpart(token.text, gender, is_title=is_title)
    following = text.doc[token.i + 1 : token.i + 3]
    if gender == "they" and token.whitespace_:
        # "A female pilot" is a pilot, and "Aunt Mary" is Mary.
        if token.lower_ in SEXES and token.dep_ in ("amod", "compound") and not text.is_hyphenated(token):
            return Ruling([delete(token)], LIKELY)
        if is_title and following[0].is_title and not is_honorific(new or ""):
            return Ruling([delete(token)], CLOSE)
    if new is None:
        return Ruling((), LEFT_OVER)
    edits = [text.edit(token, like(apply_case(new, "title") if token.is_title else new, token.text))]
    if is_plural and following and following[0].lower_ in POSSESSIVE_ENDINGS:
        edits += agree_possessive(text, single(token), new, plural=True)
    if len(following) > 1 and following[0].lower_ in ("and", "or", "/") and turns["he"] == turns["she"]:
        other = following[1].text
        if new == (counterpart(other, gender) or other.lower()):
            # "Men and women" are just women, but a "mother and father" are two.
            is_one = is_plural or following[0].lower_ != "and"
            pair = text.doc[token.i : following.end]
            return Ruling([text.edit(pair, edits[0].text)], LIKELY) if is_one else Ruling(edits, CLOSE)
    return Ruling(edits, SURE)
