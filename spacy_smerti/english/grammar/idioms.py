"""Set phrases, in which a noun doesn't name its usual thing. The lists are model-written."""

import re

from ...core.edits import Offsets

# Those that work as one preposition, conjunction or adverb. None is often meant word for word, as "on the table" is.
_FIXED = """
    in order to, in order for, in order that, out of order, on account of, into account, in case, in any case,
    in place of, in terms of, in charge of, in front of, on top of, in light of, in the light of, in view of,
    in line with, in step with, in favour of, in favor of, in respect of, with respect to, in return, in exchange for,
    in addition, in the event of, in the event that, in the course of, in the face of, in the process of,
    in the long run, by means of, by way of, by the way, by chance, by any chance, by accident, of course, in fact,
    as a matter of fact, in turn, in part, in time, on time, on purpose, on the other hand, on the one hand,
    for example, for instance, for a change, as a result, as a rule, at all costs, point of view, kind regards,
    no matter, no doubt, no wonder
"""
_WITH_VERBS = {
    "take|takes|took|taken|taking": "place|part|care|charge|advantage",
    "make|makes|made|making": "sense|use of",
    "keep|keeps|kept|keeping|lose|loses|lost|losing": "track",
    "keep|keeps|kept|keeping": "in mind|in touch|an eye",
    "pay|pays|paid|paying": "attention",
}
_PHRASES = [*map(str.strip, _FIXED.split(",")), *(f"(?:{verbs}) (?:{rest})" for verbs, rest in _WITH_VERBS.items())]
_IDIOM = re.compile(rf"\b(?:{'|'.join(_PHRASES)})\b".replace(" ", r"\s+"), re.IGNORECASE)


def find_idioms(string: str) -> list[Offsets]:
    return [match.span() for match in _IDIOM.finditer(string)]
