"""What a model that writes freely may not do to a text. Each edit is judged alone, so that the others can be kept."""

import re
from bisect import bisect_right

from ..core.edits import Edit, Ranges, splice
from ..core.tokens import WORD
from ..english.grammar.facts import find_names, find_quantities, kind_of_fact
from ..english.grammar.ratings import rating_scales
from ..english.grammar.text import Text
from ..english.words.lexicon import is_offensive, look_up
from .chat.turns import is_prose

# Adding or removing more words than this at one place adds or drops a clause.
MAX_GROWTH = 4
# A model is shown only the start of such a run, and no line break.
_UNSEEN = re.compile(r"\S{31,}|\n")
_SENTENCE_END = re.compile(r"[.!?]+(?!\d)")


class Guard:
    """Prices, numbers, dates, names and protected spans stay, and none is added. Nor is an obscenity or any markup."""

    def __init__(self, text: Text, *, frees_names: bool = False, frees_ratings: bool = False) -> None:
        """With `frees_names` a name may give way to another, and with `frees_ratings` a rating to one on its scale."""
        self._text, self._frees_names = text, frees_names
        self._unseen = Ranges(match.span() for match in _UNSEEN.finditer(text.string))
        self._quantities = Ranges(find_quantities(text))
        self._names = Ranges(find_names(text))
        self._ratings = sorted(rating_scales(text.string).items()) if frees_ratings else []

    def allows(self, edit: Edit) -> bool:
        where = edit.start, edit.end
        if self._text.fixed.overlaps(*where) or self._unseen.overlaps(*where):
            return False
        return self._is_other_rating(edit) or (
            self._keeps_facts(edit) and self._is_clean(edit) and self._is_local(edit)
        )

    def _is_other_rating(self, edit: Edit) -> bool:
        index = bisect_right(self._ratings, edit.start, key=lambda rating: rating[0][0]) - 1
        if index < 0 or self._ratings[index][0][1] < edit.end:
            return False
        where, scale = self._ratings[index]
        new = splice(self._text.string, [edit], *where)
        return rating_scales(new) == {(0, len(new)): scale}

    def _keeps_facts(self, edit: Edit) -> bool:
        text, is_at_name = self._text, self._names.overlaps(edit.start, edit.end)
        if self._quantities.overlaps(edit.start, edit.end) or (is_at_name and not self._frees_names):
            return False
        place = text.doc.char_span(edit.start, edit.start + 1, alignment_mode="expand")
        case = text.case_at(place[0]) if place else "as_given"
        opens = bool(place and text.starts_sentence(place[0]))
        for index, word in enumerate(WORD.findall(edit.text)):
            # A capital that the place asks for shows a name only on a word that the dictionary lacks.
            is_asked = case in ("title", "upper") or (not index and (opens or case == "sentence"))
            is_telling = not is_at_name and not (is_asked and look_up(word.lower()).tags)
            if kind_of_fact(word, is_capital_telling=is_telling):
                return False
        return True

    def _is_clean(self, edit: Edit) -> bool:
        return is_prose(edit.text) and not any(map(is_offensive, re.findall(r"\w+", edit.text.lower())))

    def _is_local(self, edit: Edit) -> bool:
        """It neither adds nor drops a sentence or a clause."""
        old = self._text.string[edit.start : edit.end]
        growth = len(WORD.findall(edit.text)) - len(WORD.findall(old))
        return abs(growth) <= MAX_GROWTH and len(_SENTENCE_END.findall(old)) == len(_SENTENCE_END.findall(edit.text))
