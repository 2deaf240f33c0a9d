"""Step two: mark the words that the editor would not copy."""

from collections.abc import Sequence

from spacy.tokens import Token

from ...core.candidates import Candidate, Models, Request
from ...core.tokens import offsets
from ...english.grammar.rewritable import is_compound, is_rewritable
from ...english.grammar.text import Text
from ...models.editor import Editor
from ...models.space import space_of
from ..passages import passages
from .constraints import changeable_words
from .gaps import budget, original_words, with_gaps
from .reading import editor_of, read_passages

# A word is masked from this chance that it is stale. It is low, since the old word still competes with the fills.
MASKED_FROM = 0.15
# Where even its likeliest choice has a lower log probability, a text has no place for the entity and gets no gaps.
HOPELESS = -3.0


class EditorMasks:
    def __init__(self, block: str, masked_from: float = MASKED_FROM, *, has_threshold: bool) -> None:
        self.block, self.masked_from = block, masked_from
        self.needs = ("encoder",) if has_threshold else (block,)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        if self.needs == ("encoder",):
            words = [_related(request, models) for request in requests]
        else:
            words = self._stale(requests, editor_of(models[self.block]))
        return [[with_gaps(request, own[: budget(request)])] for request, own in zip(requests, words, strict=True)]

    def _stale(self, requests: Sequence[Request[Text]], editor: Editor) -> list[list[Token]]:
        """Each text's words, the stalest first."""
        parts = [passages(request, request.so_far) if budget(request) else [] for request in requests]
        read = iter(read_passages([passage for own in parts for passage in own], editor))
        found = []
        for request, own in zip(requests, parts, strict=True):
            readings = [next(read) for _ in own]
            has_place = request.so_far.is_named or any(reading.choice > HOPELESS for reading in readings)
            chances = {each.piece.where: each.chance_stale * has_place for r in readings for each in r.words}
            free = {token.i: token for token in changeable_words(request)}
            ranked = sorted(free.values(), key=lambda token: -chances.get(offsets(token), 0.0))
            stale = [token for token in ranked if chances.get(offsets(token), 0.0) >= self.masked_from]
            # A new first word may need another second: "olive oil" for "soy sauce".
            heads = [token.head for token in stale if token.head.i in free and is_compound(token, token.head)]
            found.append(list(dict.fromkeys([*stale, *heads])))
        return found


def _related(request: Request[Text], models: Models) -> list[Token]:
    """The words over `similarity_threshold`, the nearest to the old entity first."""
    tokens, space = (
        [t for t in changeable_words(request) if is_rewritable(request.text, t)],
        space_of(models["encoder"]),
    )
    nearness = space.vectors([token.lower_ for token in tokens]) @ space.vector(original_words(request))
    ranked = sorted(zip(nearness.tolist(), tokens, strict=True), key=lambda pair: -round(pair[0], 4))
    return [token for near, token in ranked if near > request.settings.similarity_threshold]
