"""How the editor reads a passage of an exchange: which words it would copy, and which it finds stale."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...core.edits import Offsets
from ...english.words.strings import tidy
from ...models.adapters import Adapter, read_adapter
from ...models.causal_lm import CausalLM
from ...models.editor import Editor, Judgement, Response
from ..fitted import Features, chance, weigh
from ..passages import MAX_RUN, Passage
from .prompt import END, PIECE, WORKED_PAIRS, asking, naming

# The least that a log probability counts for.
FLOOR = -12.0


class ShownPiece(NamedTuple):
    """A word or a mark of the edited passage."""

    # With its space, as the editor is shown it.
    shown: str
    # Its place in the input, or that of the edit that wrote it.
    where: Offsets
    # The kind of that edit, if any.
    kind: str | None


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


def words_of(passage: Passage) -> list[ShownPiece]:
    """The last is the end of the line."""
    characters = list(_characters(passage))
    edited, words = "".join(character for character, *_ in characters), list[ShownPiece]()
    for match in PIECE.finditer(edited):
        spelt = match[0].lstrip()
        own = characters[match.end() - len(spelt) : match.end()]
        spaced = tidy(match[0] + edited[match.end() : match.end() + 1])[0] == " " or not words
        kind = next((kind for *_, kind in own if kind), None)
        words.append(ShownPiece(" " * spaced + spelt[:MAX_RUN], (own[0][1][0], own[-1][1][1]), kind))
    return [*words, ShownPiece(END, (passage.span.end_char,) * 2, None)]


def _characters(passage: Passage) -> Iterator[tuple[str, Offsets, str | None]]:
    string, reached = passage.text.string, passage.span.start_char
    for edit in passage.edits:
        yield from ((string[index], (index, index + 1), None) for index in range(reached, edit.start))
        yield from ((character, edit[:2], edit.kind) for character in edit.text)
        reached = edit.end
    yield from ((string[index], (index, index + 1), None) for index in range(reached, passage.span.end_char))
