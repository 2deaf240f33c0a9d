"""Whether capitalised words name a person, or a work, a place or a firm: "Queen Anne", but "Queen Street"."""

import re

from spacy.tokens import Span, Token

from ...core.edits import Ranges
from ...core.tokens import POSSESSIVE_ENDINGS, offsets
from ...english.grammar.mentions import is_capitalised, is_subject
from ...english.grammar.text import Text
from ...english.words.first_names import genders_of_name
from ...english.words.lexicon import FUNCTION_WORDS, look_up
from ...english.words.people import is_person, is_title

THINGS = ("ORG", "FAC", "GPE", "LOC", "WORK_OF_ART", "EVENT", "PRODUCT", "LAW")
# Several words in quotation marks or italics, all with capitals but the short ones.
_QUOTED_TITLE = re.compile(
    r"""(?<!\w)["“‘*_][A-Z][\w'’.]*(?:,? (?:[a-z]{1,3} ){0,2}[A-Z][\w'’.]*){1,12}[,!?]?["”’*_]"""
)


class Capitals:
    def __init__(self, text: Text) -> None:
        self.text = text
        self._quoted = Ranges(match.span() for match in _QUOTED_TITLE.finditer(text.string))
        # A line with an ordinary word in lower case is no headline, however many names it holds.
        ordinary = Ranges(offsets(token) for token in text.doc if token.is_lower and text.is_content(token))
        self._prose = Ranges(line.span() for line in re.finditer(".+", text.string) if ordinary.overlaps(*line.span()))
        self.runs: list[Span] = []
        for token in filter(self._is_in_name, text.doc):
            start = self.runs.pop().start if self.runs and self._goes_on(self.runs[-1], token) else token.i
            self.runs.append(text.doc[start : token.i + 1])
        self.run_at = {token.i: run for run in self.runs for token in run}

    def is_quoted(self, token: Token) -> bool:
        return self._quoted.overlaps(*offsets(token))

    def ends_as_thing(self, run: Span) -> bool:
        """As "Victoria Station" does. "Tom Hill" and "Mrs. Hall" don't."""
        last, before = run[-1], self.text.lower[max(0, run.start - 1) : run.start]
        if len(run) < 2 or self.is_quoted(last) or not _is_word_for_thing(last):
            return self.is_quoted(last)
        is_marked = before in (["the"], ["in"], ["on"], ["at"]) or any(w.lower_ in POSSESSIVE_ENDINGS for w in run)
        is_long = sum(not is_title(word.text) for word in run) > 2
        return is_marked or (
            last.ent_type_ != "PERSON" if is_long else last.ent_type_ in THINGS and not self._acts(last)
        )

    def _acts(self, token: Token) -> bool:
        """The recogniser takes many a person for a firm, but a firm is followed by no "he" or "she"."""
        following = self.text.lower[token.i + 1 : token.i + 20]
        return token.dep_.startswith("nsubj") and not {"he", "his", "she", "her"}.isdisjoint(following)

    def _is_in_name(self, token: Token) -> bool:
        text = self.text
        if not token.text[0].isupper() or token.text == "I" or token.tag_ in ("PRP", "PRP$", "DT"):
            return False
        if is_capitalised(text, token) or token.ent_type_ == "PERSON":
            return True
        if token.is_title and self._prose.overlaps(*offsets(token)) and not text.starts_sentence(token):
            return True
        if genders_of_name(token.text) and (token.tag_ == "NNP" or is_subject(token)):
            return True
        if token.lower_ in FUNCTION_WORDS:
            return False
        opens_name = any(is_capitalised(text, word) for word in text.doc[token.i + 1 : token.i + 2] if word.is_title)
        return text.is_name(token) or (opens_name and is_title(token.text))

    def _goes_on(self, run: Span, token: Token) -> bool:
        between = self.text.string[run.end_char : token.idx]
        if between.strip() in POSSESSIVE_ENDINGS:
            is_modifier = token.dep_ in ("compound", "amod") and token.head.is_lower
            return token.ent_iob_ == "I" or (_is_word_for_thing(token) and not is_modifier)
        is_short = len(run[-1]) <= 2 and between == ". "
        return between in (" ", "\N{NO-BREAK SPACE}", "-") or is_short


def _is_word_for_thing(word: Token) -> bool:
    is_noun = not look_up(word.lower_).tags.keys().isdisjoint(["NN", "NNS"])
    return (is_noun and not is_person(word.text)) or word.lower_.rstrip(".") in ("inc", "ltd", "co")
