"""Protected spans never go to a server. A code such as "X1X" goes in each one's place, and is put back after."""

import re
from collections.abc import Mapping
from itertools import count

from spacy.tokens import Span

from ...core.edits import Edit
from ...core.tokens import offsets
from ...english.grammar.text import Text
from ..passages import Passage

_STAND_IN = re.compile(r"X\d+X", re.IGNORECASE)


def with_stand_ins(text: Text, span: Span) -> tuple[str, dict[str, str]]:
    """The span on one line, and the words that each of its stand-ins hides."""
    taken = set(_STAND_IN.findall(span.text.upper()))
    free = (code for number in count(1) if (code := f"X{number}X") not in taken)
    places = {where: text.string[slice(*where)] for where in text.protected.within(*offsets(span))}
    hidden = dict(zip(free, dict.fromkeys(places.values()), strict=False))
    codes = {words: code for code, words in hidden.items()}
    edits = [Edit(*where, codes[words], "fill") for where, words in places.items()]
    return Passage(text, span, "", "", edits=edits).between(), hidden


def restored(answer: str, hidden: Mapping[str, str]) -> str:
    return _STAND_IN.sub(lambda match: hidden.get(match[0].upper(), match[0]), answer)
