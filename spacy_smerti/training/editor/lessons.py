"""From pairs of texts to the editor's lessons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.diffing import differences
from ...english.words.strings import tidy
from ...models.adapter_training import Lesson
from ...tasks.exchange.prompt import NOTHING, asking, naming
from ...tasks.pieces import END, PIECE


class Pair(NamedTuple):
    text: str
    entity: str
    # The words that the entity replaces, the text with no more done than that, and the result.
    # All are empty where the text has no place for the entity.
    old: str = ""
    swapped: str = ""
    replaced: str = ""


def lessons_of(pairs: Sequence[Pair]) -> list[Lesson]:
    """For the pairs of one text. What was written for one entity is stale for another that got other words there."""
    changes = [list(_changes(pair)) for pair in pairs]
    lessons = []
    for pair, own in zip(pairs, changes, strict=True):
        prompt = asking(tidy(pair.text).strip(), pair.entity)
        if not pair.old:
            lessons.append(Lesson(prompt, [naming(NOTHING)], 1))
            continue
        stale = [(1 + at, old) for at, old, _ in own]
        stale += [
            (1 + at, theirs[:1])
            for at, old, new in own
            for _, their_old, theirs in (change for group in changes for change in group)
            if their_old == old and set(theirs).isdisjoint(new)
        ]
        lessons.append(Lesson(prompt, [naming(tidy(pair.old)), *pieces_of(pair.replaced), END], 1, stale))
    return lessons


def _changes(pair: Pair) -> Iterator[tuple[int, list[str], list[str]]]:
    """Where each starts in the result, the old pieces and the new."""
    before, after = pieces_of(pair.swapped), pieces_of(pair.replaced)
    for whole in differences(before, after):
        # "A" is wrong only because of the word after it.
        is_article = {piece.lower() for piece in before[whole.old.start :][:1]} <= {" a", " an"}
        for old, new in [whole] if is_article else whole.word_for_word():
            yield new.start, before[old.start : old.stop], after[new.start : new.stop]


def pieces_of(text: str) -> list[str]:
    return PIECE.findall(f" {tidy(text).strip()}")
