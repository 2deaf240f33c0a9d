"""Last resorts for a clause that has no opposite word for word: its negation, or a plain verdict in its place."""

import re
from collections.abc import Iterator
from itertools import islice

from spacy.tokens import Span

from ....core.edits import Edit
from ....english.grammar.clauses import Clause, reword_clause
from ....english.grammar.cues import is_negator
from ....english.grammar.negation import with_negation, without_negation
from ....english.grammar.seams import mend_seams
from ....english.grammar.text import Text
from ....english.grammar.verb_forms import subject_of

# For each polarity, what stands for advice such as "buyer beware", and for what the reviewer did about it.
_VERDICTS = {
    None: {1: "Highly recommended.", -1: "Not recommended."},
    "i": {1: "I am very pleased.", -1: "I am very disappointed."},
    "we": {1: "We were very pleased.", -1: "We were very disappointed."},
}
VERDICTS = frozenset(words for pair in _VERDICTS.values() for words in pair.values())
# A longer clause says too much to be given up.
MAX_TOKENS = 9
_GOES_ON = re.compile(r"[ \t]*[\w,;:?]")


def negate_clause(text: Text, clause: Clause) -> Iterator[list[Edit]]:
    """It gains a negation, or loses its own."""
    span = _parsed(text, clause)
    if span is None:
        return
    negators = [token for token in span if is_negator(token.lower_)]
    # One that stands deeper, as in "with no fuss", is not what the clause says.
    main = [token for token in negators if token.dep_ != "prep" and span.root in (token.head, token.head.head)]
    ways = without_negation(text, span, main[0]) if main else () if negators else with_negation(text, span, span.root)
    yield from (mend_seams(text, sorted(edits)) for edits in islice(ways, 1))


def plain_verdict(text: Text, clause: Clause, polarity: int) -> Iterator[list[Edit]]:
    """Only for a whole sentence that names nothing, so that no content goes with it."""
    span = _parsed(text, clause)
    if span is None or len(span) > MAX_TOKENS or any(token.pos_ in ("NOUN", "PROPN", "NUM") for token in span):
        return
    subject = word.lower_ if (word := subject_of(span.root)) else None
    is_whole = text.starts_sentence(span[0]) and not _GOES_ON.match(text.string, clause.end)
    # With no subject, a verb in the past or the third person tells what someone else did.
    tells = subject is None and span[0].tag_ in ("VBD", "VBZ")
    if subject in _VERDICTS and is_whole and not tells:
        yield reword_clause(text, clause, _VERDICTS[subject][polarity])


def _parsed(text: Text, clause: Clause) -> Span | None:
    return text.doc.char_span(clause.start, clause.end, alignment_mode="expand") if text.is_parsed else None
