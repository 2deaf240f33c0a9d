"""Step two, guarded: a model that adapts a text to a person's name or group would write stereotypes into it."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Engine, Models, Request
from ...core.tokens import span_at
from ...english.grammar.text import Text
from .identities import is_personal, is_thing, swaps_name


class SparingPeople:
    """A swap of who someone is opens no gap. One of another name opens none at a person, an action or a quality."""

    def __init__(self, masker: Engine) -> None:
        self.masker, self.needs = masker, masker.needs

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        opens = [bool(r.settings.mask_rate) and not is_personal(r.text, r.so_far) for r in requests]
        asked = [request for request, is_open in zip(requests, opens, strict=True) if is_open]
        masked = iter(self.masker.propose(asked, models) if asked else ())
        return [
            [_spared(request.text, next(masked)[0]) if is_open else request.so_far._replace(gaps=())]
            for request, is_open in zip(requests, opens, strict=True)
        ]


def _spared(text: Text, candidate: Candidate) -> Candidate:
    if not swaps_name(text, candidate):
        return candidate
    return candidate._replace(gaps=[gap for gap in candidate.gaps if is_thing(text, span_at(text.doc, gap))])
