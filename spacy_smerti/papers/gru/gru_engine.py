"""The rewriter whose model writes each sentence anew: only the words in which its version differs are changed."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.candidates import Candidate, Models, Request
from ...core.diffing import differences, spaced_edit
from ...core.edits import Edit
from ...core.tokens import is_word, span_at
from ...english.grammar.seams import mend_seams
from ...english.grammar.text import Text
from ...english.words.casing import apply_case, style_around
from ...english.words.lexicon import FUNCTION_WORDS
from ...english.words.spelling import PLAIN_WORD, Spelling, may_write
from ...english.words.strings import PLAIN_TOKEN, SENTENCE_ENDS, divide_words, spell
from ...tasks.sentiment.whole_texts import Part, flip_texts
from .gru_model import GRURewriter

_CLOSING_MARKS = ".,!?;:)]"


class InputWord(NamedTuple):
    """A word or mark of the input."""

    start: int
    end: int
    spelling: str
    # What the model writes to keep it: None if it doesn't know the word.
    key: str | None
    is_editable: bool


class GRUEngine:
    needs = ("model",)

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        return flip_texts(models["model"], requests, partial(regenerate_sentences, models["model"]))


def regenerate_sentences(model: GRURewriter, parts: Sequence[Part]) -> list[list[Edit]]:
    sentences = [_Sentence(model, part.text, part.span) for part in parts]
    runs = [(index, run) for index, sentence in enumerate(sentences) for run in sentence.runs(model.longest)]
    inputs = [sentences[index].as_input(model, run) for index, run in runs]
    targets = [model.labels[parts[index].target] for index, _ in runs]
    edits: list[list[Edit]] = [[] for _ in parts]
    for (index, run), output in zip(runs, model.regenerate(inputs, targets, may_write), strict=True):
        edits[index] += sentences[index].edits(run, output or [])
    return [mend_seams(part.text, found) for part, found in zip(parts, edits, strict=True)]


def _key(word: str | None) -> str | None:
    return word and word.lower().replace("’", "'")


class _Sentence:
    def __init__(self, model: GRURewriter, text: Text, span: Span) -> None:
        self.text = text
        self.words = [self._word(model, start, end) for start, end in self._offsets(span)]
        self._spelling = Spelling(text.string[span.start_char : span.end_char])

    def _offsets(self, span: Span) -> list[tuple[int, int]]:
        """An address or a tag is one word to the model."""
        found: list[tuple[int, int]] = []
        for match in PLAIN_TOKEN.finditer(self.text.string, span.start_char, span.end_char):
            start, end = match.span()
            if found and found[-1][1] == start and self.text.fixed.overlaps(start, start):
                start = found.pop()[0]
            found.append((start, end))
        return found

    def _word(self, model: GRURewriter, start: int, end: int) -> InputWord:
        spelling = spell(self.text.string[start:end])
        is_known = model.knows(spelling)
        is_comma = spelling == "," and self.text.string[end : end + 1].isspace()
        is_plain = is_comma or PLAIN_WORD.fullmatch(spelling) is not None
        is_editable = is_known and is_plain and not self.text.fixed.overlaps(start, end)
        return InputWord(start, end, spelling, _key(spelling) if is_known else None, is_editable)

    def _spelling_at(self, index: int) -> str:
        return self.words[index].spelling if 0 <= index < len(self.words) else ""

    def runs(self, longest: int) -> Iterator[range]:
        """The indices of runs of words that the model can handle, without the marks at their ends."""
        for piece in divide_words([word.spelling for word in self.words], longest):
            indices = [index for index in range(piece.start, piece.stop) if is_word(self.words[index].spelling)]
            if indices:
                yield range(indices[0], indices[-1] + 1)

    def as_input(self, model: GRURewriter, run: range) -> list[str]:
        """A run is shown as a whole sentence, which is what the model has learnt from."""
        ends = [end for end in (self._spelling_at(run.stop), ".") if end in SENTENCE_ENDS and model.knows(end)]
        return [*map(self._spelling_at, run), *ends[:1]]

    def edits(self, run: range, output: Sequence[str | None]) -> Iterator[Edit]:
        """The differences between a run and the model's version of it, but for those that may not be made."""
        places = [index for index, word in enumerate(output) if word is None or is_word(word)]
        if not places:
            return
        output = output[places[0] : places[-1] + 1]
        old_keys, new_keys = [self.words[index].key for index in run], [_key(word) for word in output]
        # The first words match each other or nothing, so that a single edit moves the capital.
        old_keys[0], new_keys[0] = "the start", "the start" if old_keys[0] == new_keys[0] else "a new start"
        for old, new in differences(old_keys, new_keys):
            for allowed in self._allowed(run[old.start : old.stop], output[new.start : new.stop]):
                yield from self._edit(*allowed)

    def _allowed(self, old: range, output: Sequence[str | None]) -> Iterator[tuple[range, list[str]]]:
        words, new = self.words[old.start : old.stop], [word for word in output if word and may_write(word)]
        if len(new) == len(output) and all(word.is_editable for word in words):
            around = [self._spelling_at(old.start - 1), *new, self._spelling_at(old.stop)]
            # Such as ", ," or "()".
            has_bare_marks = not all(is_word(left) or is_word(right) for left, right in pairwise(around))
            if not has_bare_marks and any(map(is_word, [*new, *(word.spelling for word in words)])):
                yield old, new
        elif len(old) == len(output):
            # InputWord for word, the others can change around one that must stay.
            for index, word, other in zip(old, words, output, strict=True):
                if other and other in new and word.is_editable and "," not in (word.spelling, other):
                    yield range(index, index + 1), [other]

    def _edit(self, old: range, new: Sequence[str]) -> Iterator[Edit]:
        text = self.text
        if old:
            case = text.case_at(self._token(self.words[old.start]))
        else:
            # A run's first word is only ever replaced, so there is a word before.
            before = self.words[old.start - 1]
            following = text.string[before.end : before.end + 1]
            if not following.isspace() and following not in _CLOSING_MARKS:
                return
            case = style_around(self._token(before)) or "as_given"
        names = {word: self._names[_key(word)] for word in new if _key(word) in self._names}
        phrase = apply_case(self._spelling.phrase(new, self._spelling_at(old.stop), names), case)
        space = self._spelling.space_before(phrase[:1])
        edit = spaced_edit(text.string, [word[:2] for word in self.words], old, phrase, space)
        if edit.text != text.string[edit.start : edit.end] and text.may_edit(edit):
            yield edit

    @cached_property
    def _names(self) -> dict[str | None, str]:
        """A name that the model moves keeps its capitals."""
        content = (word for word in self.words if word.key not in FUNCTION_WORDS)
        return {word.key: word.spelling for word in content if self.text.is_name(self._token(word))}

    def _token(self, word: InputWord) -> Token:
        return span_at(self.text.doc, word[:2])[0]
