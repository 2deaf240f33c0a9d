"""How the editor reads a passage of an exchange: which words it would copy, and which it finds stale."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...models.adapters import Adapter, read_adapter
from ...models.causal_lm import CausalLM
from ...models.editor import Editor, Judgement, Response
from ..fitted import Features, chance, weigh
from ..passages import Passage
from ..pieces import FLOOR, ShownPiece, words_of
from .prompt import WORKED_PAIRS, asking, naming


class ReadPiece(NamedTuple):
    piece: ShownPiece
    judgement: Judgement

    @property
    def is_word(self) -> bool:
        return self.piece.shown[-1].isalpha()

    @property
    def log_prob(self) -> float:
        return max(FLOOR, self.judgement.log_prob)

    @property
    def chance_stale(self) -> float:
        return chance(weigh("stale_word", describe_judgement(self.judgement)))


class ReadPassage(NamedTuple):
    # The log probability that the editor would have chosen the old entity itself.
    choice: float
    words: list[ReadPiece]


def describe_judgement(judgement: Judgement) -> Features:
    """The editor judges a word twice: by whether it would copy it, and by its head once it has read it."""
    log_prob = max(FLOOR, judgement.log_prob)
    not_copied = math.log(-math.expm1(min(log_prob, -1e-4))) - log_prob
    return {"not_copied": not_copied, "marked": not_copied if judgement.stale_odds is None else judgement.stale_odds}


@cache
def shipped_adapter() -> Adapter:
    return read_adapter(Path(__file__).parent)


def editor_of(model: CausalLM) -> Editor:
    return model.editor(shipped_adapter(), WORKED_PAIRS)


def read_passages(passages: Sequence[Passage], editor: Editor) -> list[ReadPassage]:
    words = [words_of(passage) for passage in passages]
    responses = [
        response_of(passage, [piece.shown for piece in own]) for passage, own in zip(passages, words, strict=True)
    ]
    return [
        ReadPassage(max(FLOOR, choice.log_prob), list(map(ReadPiece, own, judgements)))
        for own, (choice, *judgements) in zip(words, editor.read(responses), strict=True)
    ]


def prompt_of(passage: Passage) -> str:
    return asking(passage.original.between().strip(), passage.new)


def response_of(passage: Passage, pieces: Sequence[str]) -> Response:
    return Response(prompt_of(passage), (naming(passage.old), *pieces))
