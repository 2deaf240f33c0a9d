"""What no engine may change in a text, or write there. Each edit is judged alone, so that the others can be kept."""

import copy
import re
from bisect import bisect_right

from ..core.edits import Edit, Ranges, splice
from ..core.tokens import WORD
from ..english.grammar.facts import find_dates_and_prices, find_names, find_quantities, kind_of_fact
from ..english.grammar.ratings import rating_scales
from ..english.grammar.text import Text
from ..english.words.lexicon import is_offensive, look_up

# Adding or removing more words than this at one place adds or drops a clause.
MAX_GROWTH = 4
# A model is shown only the start of such a run, and no line break.
_UNSEEN = re.compile(r"\S{31,}|\n")
_SENTENCE_END = re.compile(r"[.!?]+(?!\d)")
# Words, and the marks of running text. No markup, subword mark or other script.
_PROSE = re.compile(r"[A-Za-zÀ-ÖØ-öø-ÿ\d ,.!?;'’–—-]*")


class Guard:
    """Prices, numbers, dates, names and protected spans stay, and none is added. Nor is an obscenity or any markup."""

    def __init__(
        self, text: Text, *, frees_names: bool = False, frees_ratings: bool = False, frees_counts: bool = False
    ) -> None:
        """With `frees_names` a name may give way to another, and with `frees_ratings` a rating to one on its scale.
        With `frees_counts` a number that is no date or price may go, as in "We [didn't wait] two hours".
        """
        self._given, self._names = text, Ranges(find_names(text))
        self._unseen = Ranges(match.span() for match in _UNSEEN.finditer(text.string))
        self._ratings = sorted(rating_scales(text.string).items()) if frees_ratings else []
        numbers = find_dates_and_prices(text) if frees_counts else find_quantities(text)
        # The text with its facts fixed too, for an engine that chooses its own places to edit.
        self.text = copy.copy(text)
        self.text.fixed = Ranges([*text.fixed, *numbers, *(() if frees_names else self._names)])

    def allows(self, edit: Edit) -> bool:
        """For a model that writes freely."""
        if not self._given.may_edit(edit) or self._unseen.overlaps(edit.start, edit.end):
            return False
        return self._is_other_rating(edit) or (
            self.text.may_edit(edit) and self._adds_no_fact(edit) and is_clean(edit.text) and self._is_local(edit)
        )

    def _is_other_rating(self, edit: Edit) -> bool:
        index = bisect_right(self._ratings, edit.start, key=lambda rating: rating[0][0]) - 1
        if index < 0 or self._ratings[index][0][1] < edit.end:
            return False
        where, scale = self._ratings[index]
        new = splice(self.text.string, [edit], *where)
        return rating_scales(new) == {(0, len(new)): scale}

    def _adds_no_fact(self, edit: Edit) -> bool:
        text, is_at_name = self.text, self._names.overlaps(edit.start, edit.end)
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

    def _is_local(self, edit: Edit) -> bool:
        """It neither adds nor drops a sentence or a clause."""
        old = self.text.string[edit.start : edit.end]
        growth = len(WORD.findall(edit.text)) - len(WORD.findall(old))
        return abs(growth) <= MAX_GROWTH and len(_SENTENCE_END.findall(old)) == len(_SENTENCE_END.findall(edit.text))


def is_clean(words: str) -> bool:
    """They hold no markup or obscenity."""
    return bool(_PROSE.fullmatch(words)) and not any(map(is_offensive, re.findall(r"\w+", words.lower())))
