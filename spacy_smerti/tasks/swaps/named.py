"""Step one, where the user has named the words. Other texts go to the preset's own way of choosing."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Engine, Models, Request
from ...core.swaps import Swap
from ...english.grammar.text import Text
from ...models.causal_lm import CausalLM
from .glossary import swap_terms
from .settling import settled
from .swapping import swap_named


class NamedSwaps:
    def __init__(self, unnamed: Engine, block: str | None) -> None:
        self.unnamed, self.block = unnamed, block
        self.needs = (*unnamed.needs, *filter(None, [block]))

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        named = [_named(request) for request in requests]
        others = [request for request, swaps in zip(requests, named, strict=True) if not swaps]
        chosen = iter(self.unnamed.propose(others, models) if others else ())
        candidates = [
            _swapped(request, swaps) if swaps else next(chosen)[0]
            for request, swaps in zip(requests, named, strict=True)
        ]
        blocks = [self.block, *self.unnamed.needs] if self.block else []
        readers = [models[name] for name in blocks if isinstance(models[name], CausalLM)]
        return [[each] for each in settled([request.text for request in requests], candidates, readers)]


def _swapped(request: Request[Text], swaps: Sequence[Swap]) -> Candidate:
    glossary = request.settings.glossary
    return swap_terms(request.text, glossary) if glossary else swap_named(request.text, swaps)


def _named(request: Request[Text]) -> Sequence[Swap]:
    words = request.settings.named_words
    return request.so_far.swaps or ([Swap(words, request.goal)] if words else [])
