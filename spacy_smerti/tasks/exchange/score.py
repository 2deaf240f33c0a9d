"""The chance that a careful reader would keep an exchange, from the editor's own reading of the result."""

import math
from collections.abc import Sequence

from ...core.candidates import Candidate, Models, Request
from ...english.grammar.text import Text
from ...models.editor import Editor
from ..fitted import Features, chance, weigh
from ..passages import passages
from ..pieces import FLOOR
from .reading import ReadPassage, describe_judgement, editor_of, read_passages


class EditorScore:
    def __init__(self, block: str) -> None:
        self.block, self.needs = block, (block,)

    def score(
        self, requests: Sequence[Request[Text]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        results = [(request, each) for request, group in zip(requests, candidates, strict=True) for each in group]
        described = iter(describe_results(results, editor_of(models[self.block])))
        return [[round(chance(weigh("keep", next(described))), 3) for _ in group] for group in candidates]


def describe_results(results: Sequence[tuple[Request[Text], Candidate]], editor: Editor) -> list[Features]:
    """The features of each result's worst passage, with the editor's choice in the best."""
    parts = [passages(request, candidate) for request, candidate in results]
    read = iter(read_passages([passage for own in parts for passage in own], editor))
    described = []
    for (request, candidate), own in zip(results, parts, strict=True):
        readings = [next(read) for _ in own]
        # The editor names one entity, so it has no view on a list of them.
        choice = 0.0 if candidate.swaps[1:] else max((reading.choice for reading in readings), default=FLOOR)
        each = (_describe(reading, request.text) for reading in readings)
        worst = min(each, key=lambda features: weigh("keep", features), default={})
        # A user who names the words may mean others than the likeliest.
        described.append({"named_choice" if candidate.is_named else "choice": math.log1p(-choice), **worst})
    return described


def _describe(reading: ReadPassage, text: Text) -> Features:
    """Each is the logarithm of one more than a surprise, so that a far-fetched result doesn't outweigh the rest."""
    fills = [each for each in reading.words if each.piece.kind == "fill"]
    # Protected words and links are meant to stay.
    copied = [
        each for each in reading.words if each.piece.kind != "fill" and not text.fixed.overlaps(*each.piece.where)
    ]
    surprises = {
        "stale": sum(-math.log(max(math.exp(FLOOR), 1 - each.chance_stale)) for each in copied if each.is_word),
        "not_copied": -sum(each.log_prob for each in copied),
        "fill": -sum(each.log_prob for each in fills),
        "stale_fill": sum(chance(describe_judgement(each.judgement)["marked"]) for each in fills),
    }
    return {"is_filled": float(bool(fills)), **{name: math.log1p(value) for name, value in surprises.items()}}
