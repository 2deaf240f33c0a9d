"""What the rules make of one gendered word, and how sure they are."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.edits import Edit

# Grades, in order. A rule that takes a word for something else gives a negative one. What each costs is fitted.
GRADES = ("left_over", "close", "her", "likely", "sure", "at_target")
LEFT_OVER, CLOSE, HER, LIKELY, SURE, _AT_TARGET = range(1, len(GRADES) + 1)


class Ruling(NamedTuple):
    # The word's own edit, and then its repairs. None if it stays.
    edits: Sequence[Edit]
    grade: int


AT_TARGET = Ruling((), _AT_TARGET)
