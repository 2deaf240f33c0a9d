"""The terms of a glossary that a text has, as named swaps."""

import re
from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.candidates import Candidate, Doubt
from ...core.edits import Offsets, Ranges
from ...core.results import Exchange
from ...core.swaps import MAX_SWAPS, Swap
from ...core.tokens import ARTICLES, POSSESSIVES, span_at
from ...english.grammar.idioms import find_idioms
from ...english.grammar.mentions import is_capitalised, is_part, occurrences
from ...english.grammar.text import Text
from ...english.words.inflection import inflect, needs_determiner
from ...english.words.lexicon import FUNCTION_WORDS, look_up
from ...english.words.readings import Kind, Reading, read_entity
from ...english.words.word_forms import lemminflect
from ...english.words.wordlists import PLURAL_NOUNS
from .swapping import swap_named

_LETTERS = re.compile(r"[^\W_]+")
_OBJECT_STARTS = ARTICLES | POSSESSIVES | {"me", "us"}
_AMOUNT = re.compile(r"\b(?:much|enough|less|(?<!one )more|(?:amount|lots?|plenty) of)$")


class Term(NamedTuple):
    """One form of an entry's old words."""

    words: str
    old: str
    new: str
    kinds: frozenset[Kind]


def with_terms(start: Exchange, text: Text, glossary: Mapping[str, str]) -> Exchange:
    swaps = [swap for swap, _ in _find(text, glossary)[0]]
    if not swaps:
        return replace(start, status="not_found", cause="no term of the glossary stands free in the text")
    return replace(start, entity=swaps[0].new, swaps=swaps)


def swap_terms(text: Text, glossary: Mapping[str, str], odds: Mapping[Doubt, float] | None = None) -> Candidate:
    found, spared = _find(text, glossary)
    # A swap spreads to words of the same spelling. Only it must spare them: a later step may still adapt them.
    guarded = copy(text)
    guarded.protected = Ranges([*text.protected, *spared])
    candidate = swap_named(guarded, [swap for swap, _ in found], odds)
    by_entry: dict[str, Swap] = {}
    for swap, (_, old) in zip(candidate.swaps, found, strict=False):
        first = by_entry.get(old, swap)
        by_entry[old] = first._replace(mentions=tuple(sorted({*first.mentions, *swap.mentions})))
    swaps = list(by_entry.values())
    redo = partial(swap_terms, text, glossary)
    return candidate._replace(swaps=swaps, mentions=swaps[0].mentions, redo=redo) if swaps else candidate


def _find(text: Text, glossary: Mapping[str, str]) -> tuple[list[tuple[Swap, str]], list[Offsets]]:
    """A swap for each mention, with its entry's old words; and the places that only look like mentions."""
    index = _index(tuple(glossary.items()))
    terms = [term for word in {"", *_LETTERS.findall(text.string.lower())} for term in index.get(word, ())]
    text.release(term.words for term in terms)
    taken: set[int] = set()
    found, others, idioms = [], [], find_idioms(text.string)
    # The longer term wins, and then the entry that has just this form.
    for term in sorted(terms, key=lambda term: (-len(term.words), term.words != term.old, term.old)):
        for start, end in occurrences(text, term.words):
            if not taken.isdisjoint(range(start, end)):
                continue
            span = span_at(text.doc, (start, end))
            is_idiom = any(left <= start and end <= right and right - left > end - start for left, right in idioms)
            if is_idiom or not _has_sense(text, span, term):
                others.append((start, end))
                continue
            taken.update(range(start, end))
            if term.old == term.new:
                others.append((start, end))
            else:
                new = _plural(term.new) if _is_amount(text, span) and _is_counted(term.new) else term.new
                found.append((Swap(text.string[start:end], new, start=start), term.old))
    found.sort(key=lambda pair: pair[0].start or 0)
    swapped = Ranges((swap.start or 0, (swap.start or 0) + len(swap.old)) for swap, _ in found)
    # Each swap reads the whole text. Past the limit, an entry's further mentions follow as repeats.
    firsts = {old: swap for swap, old in reversed(found)}
    kept = [(swap, old) for number, (swap, old) in enumerate(found) if number < MAX_SWAPS or firsts[old] is swap]
    return kept, [where for where in others if not swapped.overlaps(*where)]


def _has_sense(text: Text, span: Span, term: Term) -> bool:
    word = span[0] if "verb" in term.kinds else span[-1]
    tags = look_up(word.lower_).tags
    if is_part(text, span) and "-" not in term.words:
        return False
    if len(span) == 1 and (tags or word.lower_ in FUNCTION_WORDS):
        if term.old.islower() and is_capitalised(text, word) and text.is_name(word):
            return False
        if not term.old.islower() and word.is_lower:
            return text.is_lower and word.tag_.startswith(("NNP", "JJ"))
    if _is_command(text, word) and len(span) == 1:
        return "verb" in term.kinds
    # A tag that the dictionary doesn't allow for the word is the tagger's mistake.
    return not text.is_tagged or text.tags[word.i] not in tags or text.kind(word) in term.kinds


def _is_command(text: Text, word: Token) -> bool:
    """The tagger often takes the verb of "book a table" for a noun."""
    opens = text.starts_sentence(word) or text.lower[word.i - 1] == "please"
    has_object = not _OBJECT_STARTS.isdisjoint(text.lower[word.i + 1 : word.i + 2])
    return opens and has_object and "VB" in look_up(word.lower_).tags


def _is_amount(text: Text, span: Span) -> bool:
    """The place of "money" in "how much money" takes a counted noun only in the plural."""
    word, before = span[-1], " ".join(text.lower[max(0, span.start - 2) : span.start])
    is_uncounted = text.tags[word.i] == "NN" and word.dep_ != "compound" and not needs_determiner(word.lower_)
    return is_uncounted and bool(_AMOUNT.search(before))


def _is_counted(words: str) -> bool:
    return any(each.kind == "noun" and each.needs_determiner for each in read_entity(words))


def _plural(words: str, *, is_name: bool = False) -> str:
    noun = next((each for each in read_entity(words) if each.kind == "noun"), None)
    if noun is None or noun.is_plural or not (is_name or noun.takes_plural):
        return words
    return _with_head(noun, inflect(noun.head, "NNS"))


@lru_cache(4)
def _index(entries: tuple[tuple[str, str], ...]) -> dict[str, list[Term]]:
    """By their first word, so that a long glossary costs a text no more than a short one."""
    index = defaultdict(list)
    for term in (term for entry in entries for term in _terms(*entry)):
        index["".join(_LETTERS.findall(term.words.lower())[:1])].append(term)
    return index


def _terms(old: str, new: str) -> list[Term]:
    if old.startswith("to ") and "VB" in look_up(old.split()[1]).tags:
        old, new = old.removeprefix("to "), new.removeprefix("to ")
        verb, space, after = old.partition(" ")
        readings = [Reading("verb", "", "", verb, space + after, 0.0)]
    else:
        readings = _senses(old, new)
    reading, kinds = readings[0], frozenset(each.kind for each in readings)
    # Both entries of {"book": "novel", "to book": "reserve"} keep a name of their own.
    name = old if old == new or "verb" not in kinds else f"to {old}"
    forms = dict.fromkeys([reading.head, *_forms(reading)], new)
    new_noun = next((each for each in read_entity(new) if each.kind == "noun"), None)
    if new_noun and reading.kind == "noun":
        if (one := _singular(reading)) and (new_one := _singular(new_noun)):
            forms[one] = _with_head(new_noun, new_one)
        elif len(forms) > 1:
            # A swap puts its words as typed in the place of what looks like a name: "iPhones", "weekends".
            forms[list(forms)[1]] = _plural(new, is_name=not old.islower())
    return [Term(_with_head(reading, head), name, own, kinds) for head, own in forms.items()]


def _with_head(reading: Reading, head: str) -> str:
    return reading.determiner + reading.before + head + reading.after


def _senses(old: str, new: str) -> list[Reading]:
    """The part of speech that both sides most likely share. A noun and an adjective may be one sense, as in "red"."""
    priors = {reading.kind: reading.log_prior for reading in read_entity(new)}
    shared = [reading for reading in read_entity(old) if reading.kind in priors]
    shared.sort(key=lambda reading: -reading.log_prior - priors[reading.kind])
    best, *others = shared or read_entity(old)[:1]
    return [best, *(other for other in others if "verb" not in (best.kind, other.kind))]


def _forms(reading: Reading) -> list[str]:
    head = reading.head
    tags = look_up(head.lower()).tags
    if reading.kind == "noun":
        # "Adams" is no plural of "Adam".
        return [] if reading.is_plural or (head.istitle() and not tags) else [inflect(head, "NNS")]
    if reading.kind == "verb":
        lemma = tags.get("VB") or next((lemma for tag, lemma in tags.items() if tag.startswith("VB")), head)
        listed = lemminflect.getAllInflections(lemma, "VERB") or lemminflect.getAllInflectionsOOV(lemma, "VERB")
    else:
        listed = lemminflect.getAllInflections(head, "ADJ") if reading.kind == "adjective" else {}
    return [form for forms in listed.values() for form in forms]


def _singular(noun: Reading) -> str | None:
    return look_up(noun.head).tags.get("NNS") if noun.is_plural and noun.head not in PLURAL_NOUNS else None
