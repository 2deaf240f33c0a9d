"""Cutting a text into clauses that can each be read alone, and putting a new wording in one's place."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.diffing import diff_edits
from ...core.edits import Edit, splice
from ..words.casing import capitalise
from ..words.strings import CLITIC, tidy
from .seams import mend_seams
from .sentences import short_sentences
from .text import Text
from .verb_forms import subject_of

_MARKS = (",", ";", ":", "-", "--", "–", "—", "...", "…")
_CONJUNCTIONS = ("and", "but", "so", "yet")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_BETWEEN_BREAKS = re.compile(r"(?:(?!</?(?:br|p|div|li)\b).)+|</?\w+[^<>]{0,500}>", re.IGNORECASE | re.DOTALL)
# From the first word to the last, with the quotes and brackets that cling to them.
_WORDS = re.compile(r"[\"“(]?[\w$£€].*(?<=[\w%])[\"”)]?", re.DOTALL)
_SPACED_CLITIC = re.compile(rf"(?<=\w) (?={CLITIC})", re.IGNORECASE)
_JOINED_CLITIC = re.compile(rf"(?<=\w)(?={CLITIC})", re.IGNORECASE)


class Clause(NamedTuple):
    start: int
    end: int
    # The subject of the clause before, where this one has none: "it [smells bad and] gave me a rash".
    subject: str = ""
    # The conjunction that joins it to the clause before.
    conjunction: Token | None = None


def clauses_of(text: Text) -> list[Clause]:
    found = []
    for whole in (clause for sentence in short_sentences(text) for clause in _divide(text, sentence)):
        for part in _BETWEEN_BREAKS.finditer(text.string, whole.start, whole.end):
            if not part[0].startswith("<") or not text.fixed.covers(*part.span()):
                words = _WORDS.search(text.string, *part.span())
                first = whole if part.start() == whole.start else Clause(0, 0)
                found += [first._replace(start=words.start(), end=words.end())] if words else []
    return found


def _divide(text: Text, sentence: Span) -> Iterator[Clause]:
    verbs = [token for token in sentence if _heads_clause(token)] if text.is_parsed else []
    start, subject, conjunction = sentence.start, "", None
    for left, right in pairwise(verbs):
        joint = _joint(text, left, right)
        if joint is None:
            continue
        yield Clause(text.doc[start].idx, joint.start_char, subject, conjunction)
        start, subject = joint.end, "" if subject_of(right) else _borrowed_subject(left) or subject
        conjunction = joint[-1] if joint[-1].is_alpha else None
    yield Clause(text.doc[start].idx, sentence.end_char, subject, conjunction)


def _heads_clause(verb: Token) -> bool:
    """Whether it is the main verb of a clause that could stand alone."""
    is_finite = any(word.tag_ in _FINITE for word in (verb, *(w for w in verb.lefts if w.dep_.startswith("aux"))))
    if not is_finite or any(word.dep_ == "mark" and word.lower_ != "so" for word in verb.lefts):
        return False
    if verb.dep_ == "conj":
        return verb.head.dep_ == "ROOT" or _heads_clause(verb.head)
    # The parser takes one of two clauses with only a comma between them for what the other reports.
    has_comma = verb.i < verb.head.i or "," in (verb.left_edge.text, verb.doc[verb.left_edge.i - 1].text)
    return verb.dep_ == "ROOT" or (verb.dep_ in ("ccomp", "parataxis") and has_comma and _heads_clause(verb.head))


def _joint(text: Text, left: Token, right: Token) -> Span | None:
    """The marks and the conjunction between the clauses of two verbs."""
    end = min([right.i, *(w.left_edge.i for w in right.lefts if w.left_edge.i > left.i and not _joins(text, w.i))])
    start = end
    while start > left.i + 1 and _joins(text, start - 1):
        start -= 1
    is_spaced = start < end and text.doc[end - 1].whitespace_
    return text.doc[start:end] if is_spaced else None


def _joins(text: Text, index: int) -> bool:
    return text.lower[index] in _MARKS or text.lower[index] in _CONJUNCTIONS


def _borrowed_subject(verb: Token) -> str:
    subject = subject_of(verb)
    return "" if subject is None else f"{verb.doc[subject.left_edge.i : subject.i + 1].text} "


def read_clause(text: Text, clause: Clause, edits: Sequence[Edit] = ()) -> str:
    """The clause with its edits, as a sentence of its own."""
    start = min([clause.start, *(edit.start for edit in edits)])
    end = max([clause.end, *(edit.end for edit in edits)])
    words = _SPACED_CLITIC.sub("", tidy(clause.subject + splice(text.string, edits, start, end))).strip(" .!")
    return capitalise(words.lower() if words.isupper() else words) + "."


def clause_opening(clause: Clause) -> str:
    """How every reading of the clause starts."""
    return capitalise(tidy(clause.subject)).strip()


def reword_clause(text: Text, clause: Clause, words: str, is_needed: Callable[[Edit], bool] = bool) -> list[Edit]:
    """The needed ones of the edits that put `words` in the clause's place, in its own case and spacing."""
    old, words = text.string[clause.start : clause.end], words.strip(" .!")
    if _SPACED_CLITIC.search(text.string, clause.start, clause.end) or text.string.startswith((" .", " !"), clause.end):
        words = _JOINED_CLITIC.sub(" ", words).replace(",", " ,")
    if old.isupper() or text.is_lower:
        words = words.upper() if old.isupper() else words.lower()
    elif old[0].islower() and not re.match(r"I\b", words):
        words = words[:1].lower() + words[1:]
    found = diff_edits(old, words, word_for_word=False)
    edits = [edit._replace(start=edit.start + clause.start, end=edit.end + clause.start) for edit in found]
    return mend_seams(text, list(filter(is_needed, edits)))
