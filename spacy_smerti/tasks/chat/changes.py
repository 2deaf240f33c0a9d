"""From an answer to the edits that may be kept. A change that is refused is split, so that its harmless parts stay."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from spacy.tokens import Span

from ...core.diffing import Difference, differences, spaced_edit
from ...core.edits import Edit
from ...english.grammar.facts import kind_of_fact
from ...english.words.lexicon import FUNCTION_WORDS, NEGATIONS
from ...english.words.strings import PLAIN_TOKEN, SENTENCE_ENDS
from ..guards import Guard
from .asking import MARKER

_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")

Splitter = Callable[[Difference], list[Difference]]


class Changes:
    """Between two strings. Case, spacing and the shape of quotes are no change."""

    def __init__(self, old: str, new: str) -> None:
        token = re.compile(f"{MARKER}|{PLAIN_TOKEN.pattern}", PLAIN_TOKEN.flags)
        self._old, self._new = old, new
        self._old_words, self._new_words = ([match.span() for match in token.finditer(each)] for each in (old, new))
        self._before = [old[start:end] for start, end in self._old_words]
        self._after = [new[start:end] for start, end in self._new_words]

    def kept(self, allows: Callable[[Edit], bool], *, peels: bool = False) -> list[Edit]:
        """Sorted edits of the old string. `peels` also tries a change without the small words at its ends."""
        splitters = [self._around_facts, *[self._peeled] * peels, Difference.word_for_word]
        found = differences([_plain(word) for word in self._before], [_plain(word) for word in self._after])
        return [edit for difference in found for edit in self._allowed(difference, allows, splitters)]

    def _allowed(
        self, change: Difference, allows: Callable[[Edit], bool], splitters: Sequence[Splitter]
    ) -> Iterator[Edit]:
        start, end = (self._new_words[change.new[0]][0], self._new_words[change.new[-1]][1]) if change.new else (0, 0)
        words = self._new[start:end]
        if _plain(words) == _plain("".join(self._before[index] for index in change.old)):
            return
        space = " " * (words[:1].isalnum() or self._new[max(0, start - 1) : start].isspace())
        if allows(edit := spaced_edit(self._old, self._old_words, change.old, words, space)):
            yield edit
        elif splitters:
            for part in splitters[0](change):
                yield from self._allowed(part, allows, splitters[1:])

    def _around_facts(self, change: Difference) -> list[Difference]:
        """Where numbers, dates and names stand in the same order on both sides, so do the words between them."""
        old, new = self._runs(self._before, change.old), self._runs(self._after, change.new)
        if [kind for kind, _ in old] != [kind for kind, _ in new]:
            return [change]
        return [Difference(before, after) for (_, before), (_, after) in zip(old, new, strict=True)]

    def _runs(self, words: Sequence[str], indices: range) -> list[tuple[str | None, range]]:
        def kind(index: int) -> str | None:
            is_inside = index > 0 and not words[index - 1].startswith(SENTENCE_ENDS)
            return kind_of_fact(words[index], is_capital_telling=is_inside)

        runs = ((key, list(run)) for key, run in groupby(indices, kind))
        return [(key, range(run[0], run[-1] + 1)) for key, run in runs]

    def _peeled(self, change: Difference) -> list[Difference]:
        old, new = self._thirds(self._before, change.old), self._thirds(self._after, change.new)
        return list(map(Difference, old, new)) if old[1] and new[1] else [change]

    def _thirds(self, words: Sequence[str], indices: range) -> tuple[range, range, range]:
        core = [index for index in indices if not self._is_small(words[index].lower())]
        start, stop = (core[0], core[-1] + 1) if core else (indices.start, indices.start)
        return range(indices.start, start), range(start, stop), range(stop, indices.stop)

    def _is_small(self, word: str) -> bool:
        is_telling = word in NEGATIONS or kind_of_fact(word, is_capital_telling=False)
        return (word in FUNCTION_WORDS and not is_telling) or not word.strip(",.!?;:")


def kept_edits(span: Span, answer: str, guard: Guard) -> list[Edit]:
    """Those that turn a span into a model's answer, as far as the guard allows."""
    # A model puts the capitals right where a text has none, or only those.
    in_case = str.lower if span.text.islower() else str.upper if span.text.isupper() else str

    def in_input(edit: Edit) -> Edit:
        return edit._replace(start=span.start_char + edit.start, end=span.start_char + edit.end)

    changes = Changes(span.text, answer).kept(lambda change: guard.allows(in_input(change)))
    return [in_input(change)._replace(text=in_case(change.text)) for change in changes]


def _plain(words: str) -> str:
    return "".join(words.lower().translate(_PLAIN_QUOTES).split())
