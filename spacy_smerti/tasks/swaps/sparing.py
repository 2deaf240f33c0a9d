"""Step two, guarded: a model that adapts a text to a person's name or group would write stereotypes into it."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Engine, Models, Request
from ...core.tokens import span_at
from ...english.grammar.text import Text
from ...english.words.countries import country_named, country_of_people
from ...english.words.people import is_group
from ...models.causal_lm import CausalLM, Query
from ..exchange.gaps import with_gaps
from ..fitted import chance
from .identities import is_personal, is_thing, swaps_name

# The rules take any name for a person's in doubt. A causal LM that gives that a lower chance overrules them.
PERSONAL_FROM = 0.5
_SORTING = """\
Toyota: thing
Priya: person
Lutheran: person
Solar Panel: thing
tom hanks: person
the Red Sox: thing
Okafor: person
spotify: thing
aunt: person
Kindle: thing
Tamil: person
Lisbon: thing
"""


class SparingPeople:
    """A swap of who someone is opens no gap. One of a country opens none at a person, action or quality."""

    def __init__(self, masker: Engine, block: str | None = None) -> None:
        """`block` holds the causal LM that tells a person's name from a brand's or a title's, if any does."""
        self.masker, self.block, self.needs = masker, block, (*masker.needs, *filter(None, [block]))

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        opens = [bool(r.settings.mask_rate) and not is_personal(r.text, r.so_far) for r in requests]
        if self.block:
            doubted = [n for n, r in enumerate(requests) if r.settings.mask_rate and not (opens[n] or _is_strict(r))]
            for n, own in zip(doubted, _chances([requests[n] for n in doubted], models[self.block]), strict=True):
                opens[n] = own < PERSONAL_FROM
        asked = [request for request, is_open in zip(requests, opens, strict=True) if is_open]
        masked = iter(self.masker.propose(asked, models) if asked else ())
        return [
            [self._spared(request, next(masked)[0]) if is_open else request.so_far._replace(gaps=())]
            for request, is_open in zip(requests, opens, strict=True)
        ]

    def _spared(self, request: Request[Text], candidate: Candidate) -> Candidate:
        text = request.text
        if not swaps_name(text, candidate) or (self.block and not _is_strict(request)):
            return candidate
        spans = [span_at(text.doc, gap) for gap in candidate.gaps]
        runs = [[token for token in span if is_thing(text, text.doc[token.i : token.i + 1])] for span in spans]
        return candidate._replace(gaps=[gap for run in runs for gap in with_gaps(request, run).gaps])


def _is_strict(request: Request[Text]) -> bool:
    """Whether the rules decide alone: for words that the user names, as in a fairness test, and for known peoples."""
    sides = [words for swap in request.so_far.swaps for words in swap[:2]]
    return request.so_far.is_named or any(is_group(w) or country_named(w) or country_of_people(w) for w in sides)


def _chances(requests: Sequence[Request[Text]], model: CausalLM) -> list[float]:
    """That the old words or the new ones name people."""
    sides = [words for request in requests for words in request.so_far.swaps[0][:2]]
    found = iter(
        model.score([Query(_SORTING, f"{words}:", answer) for words in sides for answer in (" person", " thing")])
    )
    return [max(chance(round(next(found) - next(found), 3)) for _ in ("old", "new")) for _ in requests]
