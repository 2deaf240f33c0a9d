"""The other ways that a text calls what a name stands for, each with the words that are to take its place."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span

from ...core.edits import Offsets
from ...core.tokens import offsets, span_at
from ...english.grammar.dates import other_spellings, preposition_for
from ...english.grammar.mentions import is_capitalised, is_part, is_subject, occurrences
from ...english.grammar.text import Text
from ...english.words.countries import Country, as_noun, country_named, country_of_people
from ...english.words.lexicon import FUNCTION_WORDS, look_up
from ...english.words.people import is_group, is_honorific, is_person, nouns, read_name, singular
from .coreference import described_by, title_before

_PLACES = ("GPE", "LOC", "FAC")
_ARTICLE = re.compile(r"the\s+(?=\S)", re.IGNORECASE)
# Model-written.
_FAITHS = {
    **{believer: f"{believer}ism" for believer in ("Hindu", "Sikh", "Catholic", "Protestant", "Mormon", "Jain")},
    **{believer: f"{believer[:-1]}m" for believer in ("Buddhist", "Taoist", "atheist")},
    **{"Christian": "Christianity", "Muslim": "Islam", "Jewish": "Judaism", "Jew": "Judaism"},
}


class Alias(NamedTuple):
    where: Offsets
    # Empty if it should follow, but its new form is unknown.
    new: str
    # Whether it is the thing itself, and not its people, language or capital.
    is_same: bool = True
    # What it would be if it meant the language.
    language: str | None = None


def without_article(words: str) -> str:
    return words[article.end() :] if (article := _ARTICLE.match(words)) else words


def is_someone(text: Text, span: Span, new: str) -> bool:
    """Whether a name is a person's. The recogniser takes many a rare one for a firm's, so that is no proof."""
    old = " ".join(span.text.split())
    if not (text.is_name(span[-1]) or span[-1].ent_type_ == "PERSON" or _may_be_name(span, new)):
        return False
    if _are_places(span, old, new) and not _is_named_alike(span):
        return False
    if read_name(old).title or read_name(new).title or title_before(text, span) is not None:
        return True
    if all(preposition_for(each) is not None for each in (old, new)) or any(map(_ARTICLE.match, (old, new))):
        return False
    root = span.root
    described = [word for word in (root.head, *root.head.rights, *root.rights) if described_by(word) == root]
    if span[-1].ent_type_ == "PERSON" or any(is_person(word.text) for word in described):
        return True
    is_marked = any(word.dep_ in ("det", "poss") for word in root.lefts) or root.head.lower_ in ("in", "at", "near")
    is_modifier = root.dep_ in ("compound", "amod", "nmod") and not root.head.is_title
    is_firm = old.isupper() or (len(span) > 1 and all(is_common(each.split()[-1]) for each in (old, new)))
    return not (is_marked or is_modifier or is_firm or (is_group(old) and is_group(new)) or _is_it(span))


def _are_places(span: Span, *names: str) -> bool:
    """Or peoples. One that is known will do after a preposition; "Jordan" to "Mei" may be anything."""
    known = [bool(country_named(name) or country_of_people(name) or name.lower() in nouns("place")) for name in names]
    return all(known) or (any(known) and span.root.dep_ not in ("nsubj", "nsubjpass", "dobj", "dative", "poss"))


def _may_be_name(span: Span, new: str) -> bool:
    return span[-1].is_title and new[0].isupper() and span.root.dep_ != "amod"


def _is_named_alike(span: Span) -> bool:
    """A Jordan or a Florence who acts, or whom the recogniser takes for a person."""
    return span[-1].ent_type_ == "PERSON" or (span.root.dep_ == "nsubj" and _next_pronoun(span) in ("he", "she"))


def _is_it(span: Span) -> bool:
    return span[-1].ent_type_ in (*_PLACES, "ORG") and _next_pronoun(span) == "it"


def _next_pronoun(span: Span) -> str | None:
    forms = {"he": "he", "his": "he", "she": "she", "her": "she", "its": "it"}
    return next((forms[word.lower_] for word in span.doc[span.end : span.end + 12] if word.lower_ in forms), None)


def is_common(word: str) -> bool:
    return bool(look_up(word.lower().rstrip(".")).tags) or word.lower() in FUNCTION_WORDS


def person_aliases(text: Text, old: str, new: str) -> Iterator[Alias]:
    was, now = read_name(old), read_name(new)
    if was.given and was.family:
        given, family = now.given or now.bare, now.family or now.bare
        titles = (title_before(text, span_at(text.doc, where)) for where in _standing(text, was.given))
        if any(title is not None and is_honorific(title.text) for title in titles):
            # "Mr. Kim" shows that the family name comes first.
            was = was._replace(given=was.family, family=was.given)
        initialled = f"{given[0]}. {family}" if given != family else family
        forms = {was.bare: now.bare, f"{was.given} {was.family}": now.bare, f"{was.given[0]}. {was.family}": initialled}
        with_middle = rf"\b{re.escape(was.given)} [A-Z](?:\.|[a-z]*) {re.escape(was.family)}\b"
        forms |= dict.fromkeys(re.findall(with_middle, text.string), now.bare)
        for words, other in (forms | {was.family: family, was.given: given}).items():
            for spelling in dict.fromkeys([words, _without_accents(words)]):
                yield from (Alias(where, other) for where in _standing(text, spelling))
        families = (where for where in _standing(text, _household(was.family)) if _follows_the(text, where))
        yield from (Alias(where, _household(family), is_same=False) for where in families)
    elif was.title:
        yield from (Alias(where, now.family or now.bare) for where in _standing(text, was.bare, may_be_part=True))


def _without_accents(words: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", words) if not unicodedata.combining(each))


def _household(family: str) -> str:
    return family + ("es" if family.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _follows_the(text: Text, where: Offsets) -> bool:
    return text.string[max(0, where[0] - 4) : where[0]].lower() == "the "


def date_aliases(text: Text, old: str, new: str) -> Iterator[Alias]:
    """A lone "Jan" or "Sun" is one only beside a number."""
    for words, other in other_spellings(old, new).items():
        for start, end in occurrences(text, words):
            is_dated = not words.isalpha() or any(map(str.isdigit, text.string[max(0, start - 2) : end + 3]))
            if is_dated and text.string[start:end] == words:
                yield Alias((start, end), other)


def firm_aliases(text: Text, old: str, new: str) -> Iterator[Alias]:
    """Its initials, its first word, and "the Board"."""
    was, now = old.split(), new.split()
    if len(was) < 2 or not was[0][0].isupper():
        return
    for skips_small in (True, False):
        initials, new_initials = (
            "".join(w[0].upper() for w in each if not (skips_small and w.islower())) for each in (was, now)
        )
        for dot in ("", ".") if len(initials) > 1 else ():
            short = dot.join(new_initials) + dot if len(new_initials) > 1 else new
            yield from (Alias(where, short) for where in _standing(text, dot.join(initials) + dot, may_be_part=True))
    if not is_common(was[-1]) and not was[-1].endswith((".", "Inc", "Ltd", "Corp")):
        return
    if was[0].lower() not in nouns("place") and not is_group(was[0]) and was[0].lower() not in FUNCTION_WORDS:
        first = new if (is_common(now[0]) and len(now) > 2) or now[0].lower() in nouns("place") else now[0]
        spans = ((where, span_at(text.doc, where)) for where in _standing(text, was[0]))
        yield from (Alias(where, first) for where, span in spans if span.root.dep_ != "amod")
    for where in _standing(text, was[-1]):
        if _follows_the(text, where):
            yield Alias(where, now[-1] if is_common(now[-1]) else new)


def country_aliases(text: Text, old: str, new: str) -> Iterator[Alias]:
    for find in (country_named, country_of_people):
        was, now = (find(words) or find(words.removesuffix("s")) for words in (old, new))
        if was and now and was != now:
            break
    else:
        if (was := country_named(old)) and not country_named(new):
            yield from (Alias(where, "") for words in (was.people, was.capital) for where in _standing(text, words))
        return
    is_named = find is country_named
    people = now.people if is_named or not country_of_people(new) else new
    for name in was.names:
        yield from (Alias(where, new if is_named else now.names[0], is_named) for where in _standing(text, name))
    now = now._replace(people=people, adjective=now.adjective if people == now.people else people)
    for own in dict.fromkeys([was.people, *was.other_peoples, was.adjective]):
        for words in dict.fromkeys([own, f"{own}s", was.language]):
            for where in _standing(text, words) if words not in was.names else ():
                alias = _people_or_language(text, where, was._replace(people=own), now)
                # English is spoken everywhere.
                if words != "English" or alias.new != (now.language or now.people):
                    yield alias._replace(is_same=not is_named)
    capitals = [where for where in _standing(text, was.capital) if span_at(text.doc, where)[0].ent_type_ != "PERSON"]
    yield from (Alias(where, now.capital, is_same=False) for where in capitals)


def member_aliases(text: Text, old: str, new: str) -> Iterator[Alias]:
    """ "Muslims" and "Islam" follow "Muslim"."""
    if old in _FAITHS and new in _FAITHS:
        yield from (Alias(where, _FAITHS[new], is_same=False) for where in _standing(text, _FAITHS[old]))
    if is_group(old) and is_group(new) and not new.endswith("s"):
        yield from (Alias(where, as_noun(new, plural=True)) for where in _standing(text, f"{old}s"))


def _people_or_language(text: Text, where: Offsets, was: Country, now: Country) -> Alias:
    words, word = text.string[slice(*where)].title(), span_at(text.doc, where)[-1]
    language = now.language or now.people
    if words not in (was.people, f"{was.people}s"):
        return Alias(where, language)
    is_modifier, article = word.dep_ in ("amod", "compound", "nmod"), next(word.lefts, word).lower_
    if words != was.people or (not is_modifier and article in ("a", "an")):
        return Alias(where, as_noun(now.people, plural=words != was.people))
    people = now.adjective if is_modifier else now.people
    if was.people != was.language or language == people:
        return Alias(where, people)
    is_bare_noun = word.dep_ in ("dobj", "pobj", "nsubj") and article != "the"
    if is_bare_noun or (word.ent_type_ == "LANGUAGE" and not is_modifier) or word.head.lemma_ == "speak":
        return Alias(where, language)
    return Alias(where, people, language=language if is_modifier and not is_person(word.head.text) else None)


def _standing(text: Text, words: str, *, may_be_part: bool = False) -> Iterator[Offsets]:
    """Where a name stands by itself, with its capitals."""
    for where in occurrences(text, words):
        span, found = span_at(text.doc, where), " ".join(text.string[slice(*where)].split())
        is_alike = (
            found == words or (found.isupper() and len(found) > 3) or (text.string.islower() and not is_common(words))
        )
        is_glued = offsets(span) != where
        if is_alike and (is_glued or may_be_part or not is_part(text, span)):
            yield where


def is_other_word(text: Text, span: Span) -> bool:
    """Whether what is spelt like a name is none: "Will you come?", "Long queues", "French fries", but not "Will is"."""
    word = span[0]
    for following in text.doc[span.end : span.end + 1]:
        if not nouns("set_phrase").isdisjoint(
            f"{word.lower_}_{w}" for w in (following.lower_, singular(following.text))
        ):
            return True
    if len(span) > 1 or not is_common(span.text) or is_capitalised(text, word) or is_subject(word):
        return False
    return word.pos_ in ("VERB", "AUX", "PRON", "ADV") or (word.dep_ == "amod" and not is_group(word.text))
