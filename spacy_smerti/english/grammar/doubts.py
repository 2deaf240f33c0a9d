"""The choices of a swap that a rule can't be sure of: the rule guesses, and a model may overrule it."""

from collections.abc import Mapping, Sequence

from ...core.candidates import Doubt
from ...core.edits import Edit, Offsets, splice
from ...core.tokens import span_at
from .text import Text

# The tokens that a judge reads before and after a place: sureness against time.
BEFORE, AFTER = 20, 5


class Doubts:
    """Those that came up while a text's edits were made. `odds` has the log odds of any that are settled."""

    def __init__(self, odds: Mapping[Doubt, float] | None = None) -> None:
        self._odds, self.raised = odds or {}, dict[Doubt, None]()

    def weigh(self, doubt: Doubt) -> float:
        self.raised[doubt] = None
        return self._odds.get(doubt, 1.0 if doubt.guess else -1.0)

    def holds(self, doubt: Doubt) -> bool:
        return self.weigh(doubt) > 0


def wording(text: Text, where: Offsets, edits: Sequence[Edit]) -> tuple[str, str]:
    """What leads up to a place, and the text from there on with some edits."""
    span, doc = span_at(text.doc, where), text.doc
    before = text.string[doc[max(0, span.start - BEFORE)].idx : where[0]]
    after = splice(text.string, edits, where[0], max(where[1], doc[span.start : span.end + AFTER].end_char))
    return before.rstrip(), " " * before[-1:].isspace() + after
