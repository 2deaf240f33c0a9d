"""What the rules make of one gendered word, and how sure they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...core.edits import Edit

# Log odds, set by hand, that a word came out rightly.
SURE, LIKELY, CLOSE, LEFT_OVER = 6.0, 3.5, 1.3, -0.4


class Ruling(NamedTuple):
    # The word's own edit, and then its repairs. None if it stays.
    edits: Sequence[Edit]
    odds: float


AT_TARGET = Ruling((), math.inf)
