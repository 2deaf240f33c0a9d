"""Edits from a model that writes a whole sentence anew: only the words in which its version differs are changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from spacy.tokens import Span, Token

from ..core.diffing import differences, spaced_edit
from ..core.edits import Edit
from ..lang.en.articles import indefinite_article
from ..lang.en.casing import apply_case, capitalise, style_around
from ..lang.en.lexicon import CACHED_WORDS, FUNCTION_WORDS, is_offensive
from ..lang.en.seams import mend_seams
from ..lang.en.text import Text
from ..models.gru.words import CLITIC, SENTENCE_ENDS, TOKEN, is_word, pieces, spell

if TYPE_CHECKING:
    from ..models.gru.model import ContentGRU

# No digits or underscores: a number is a fact, and "_num_" is a corpus's stand-in for one.
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_DETACHED = re.compile(rf" (?:[.,!?](?!\S)|{CLITIC})", re.IGNORECASE)
_ATTACHED = re.compile(rf"\w(?:[.,!?](?!\S)|{CLITIC})", re.IGNORECASE)
_CLOSING_MARKS = ".,!?;:)]"


class Word(NamedTuple):
    """A word or mark of the input."""

    start: int
    end: int
    spelling: str
    # What the model writes to keep it: None if it doesn't know the word.
    key: str | None
    is_editable: bool


class Change(NamedTuple):
    """`new` takes the place of a sentence's words from `first` up to `stop`."""

    first: int
    stop: int
    new: Sequence[str]


def propose(model: ContentGRU, tasks: Sequence[tuple[Text, Span, str]]) -> list[list[Edit]]:
    """For each text, sentence of it and target, that sentence's sorted edits."""
    sentences = [_Sentence(model, text, span) for text, span, _ in tasks]
    parts = [(index, part) for index, sentence in enumerate(sentences) for part in sentence.parts(model.longest)]
    inputs = [sentences[index].as_input(model, part) for index, part in parts]
    outputs = model.regenerate(inputs, [tasks[index][2] for index, _ in parts], _may_write)
    edits: list[list[Edit]] = [[] for _ in tasks]
    for (index, part), output in zip(parts, outputs, strict=True):
        sentence = sentences[index]
        edits[index] += filter(None, map(sentence.edit, sentence.changes(part, output or [])))
    return [mend_seams(sentence.text, found) for sentence, found in zip(sentences, edits, strict=True)]


@lru_cache(CACHED_WORDS)
def _may_write(word: str | None) -> bool:
    if word is None or not _PLAIN_WORD.fullmatch(word):
        return word == ","
    parts = [word.lower(), *re.split("[-'’]", word.lower())]
    # Some corpora come with "<unk>" in them.
    return not any(part == "unk" or is_offensive(part) for part in parts)


def _key(word: str | None) -> str | None:
    return word and word.lower().replace("’", "'")


class _Sentence:
    def __init__(self, model: ContentGRU, text: Text, span: Span) -> None:
        self.text = text
        self.words = [self._word(model, start, end) for start, end in self._offsets(span)]
        string = text.string[span.start_char : span.end_char]
        self._is_tokenised = bool(_DETACHED.search(string)) and not _ATTACHED.search(string)
        self._is_lower = string.islower()
        self._apostrophe = "’" if "’" in string else "'"

    def _offsets(self, span: Span) -> list[tuple[int, int]]:
        """An address or a tag is one word to the model."""
        found: list[tuple[int, int]] = []
        for match in TOKEN.finditer(self.text.string, span.start_char, span.end_char):
            start, end = match.span()
            if found and found[-1][1] == start and self.text.fixed.overlaps(start, start):
                start = found.pop()[0]
            found.append((start, end))
        return found

    def _word(self, model: ContentGRU, start: int, end: int) -> Word:
        spelling = spell(self.text.string[start:end])
        is_known = model.knows(spelling)
        is_comma = spelling == "," and self.text.string[end : end + 1].isspace()
        is_plain = is_comma or _PLAIN_WORD.fullmatch(spelling) is not None
        is_editable = is_known and is_plain and not self.text.fixed.overlaps(start, end)
        return Word(start, end, spelling, _key(spelling) if is_known else None, is_editable)

    def _spelling_at(self, index: int) -> str:
        return self.words[index].spelling if 0 <= index < len(self.words) else ""

    def parts(self, longest: int) -> Iterator[range]:
        """The indices of runs of words that the model can handle, without the marks at their ends."""
        for piece in pieces([word.spelling for word in self.words], longest):
            indices = [index for index in range(piece.start, piece.stop) if is_word(self.words[index].spelling)]
            if indices:
                yield range(indices[0], indices[-1] + 1)

    def as_input(self, model: ContentGRU, part: range) -> list[str]:
        """A part is shown as a whole sentence, which is what the model has learnt from."""
        following = self._spelling_at(part.stop)
        ends = [end for end in (following, ".") if end in SENTENCE_ENDS and model.knows(end)]
        return [*map(self._spelling_at, part), *ends[:1]]

    def changes(self, part: range, output: Sequence[str | None]) -> Iterator[Change]:
        """The differences between a part and the model's version of it, but for those that may not be made."""
        places = [index for index, word in enumerate(output) if word is None or is_word(word)]
        if not places:
            return
        output = output[places[0] : places[-1] + 1]
        old_keys, new_keys = [self.words[index].key for index in part], [_key(word) for word in output]
        # The first words match each other or nothing, so that a single edit moves the capital.
        old_keys[0], new_keys[0] = "the start", "the start" if old_keys[0] == new_keys[0] else "a new start"
        for old, new in differences(old_keys, new_keys):
            yield from self._allowed(part.start + old.start, part.start + old.stop, output[new.start : new.stop])

    def _allowed(self, first: int, stop: int, output: Sequence[str | None]) -> Iterator[Change]:
        old, new = self.words[first:stop], [word for word in output if word and _may_write(word)]
        if len(new) == len(output) and all(word.is_editable for word in old):
            around = [self._spelling_at(first - 1), *new, self._spelling_at(stop)]
            # Such as ", ," or "()".
            has_bare_marks = not all(is_word(left) or is_word(right) for left, right in pairwise(around))
            if not has_bare_marks and any(map(is_word, [*new, *(word.spelling for word in old)])):
                yield Change(first, stop, new)
        elif len(old) == len(output):
            # Word for word, the others can change around one that must stay.
            for index, (word, other) in enumerate(zip(old, output, strict=True), first):
                if other and word.is_editable and _may_write(other) and "," not in (word.spelling, other):
                    yield Change(index, index + 1, [other])

    def edit(self, change: Change) -> Edit | None:
        phrase, text = self._phrase(change), self.text
        if change.first < change.stop:
            case = text.case_at(self._token(self.words[change.first]))
        else:
            # A part's first word is only ever replaced, so there is a word before.
            before = self.words[change.first - 1]
            following = text.string[before.end : before.end + 1]
            if not following.isspace() and following not in _CLOSING_MARKS:
                return None
            case = style_around(self._token(before)) or "as_given"
        words, old = [word[:2] for word in self.words], range(change.first, change.stop)
        edit = spaced_edit(text.string, words, old, apply_case(phrase, case), self._space_before(phrase[:1]))
        is_idle = edit.text == text.string[edit.start : edit.end]
        return None if is_idle or text.fixed.overlaps(edit.start, edit.end) else edit

    def _phrase(self, change: Change) -> str:
        """The new words, spelt and spaced as the sentence's own are."""
        phrase = ""
        for word, following in pairwise([*change.new, self._spelling_at(change.stop)]):
            if word in ("a", "an") and is_word(following):
                word = indefinite_article(following)
            word = self._names.get(_key(word), word).replace("’", "'")
            if word.partition("'")[0] == "i":
                word = capitalise(word)
            if self._is_tokenised:
                word = re.sub(rf"(?<=\w)(?={CLITIC}$)", " ", word)
            phrase += self._space_before(word) + word.replace("'", self._apostrophe)
        return phrase.lstrip().lower() if self._is_lower else phrase.lstrip()

    @cached_property
    def _names(self) -> dict[str | None, str]:
        """A name that the model moves keeps its capitals."""
        content = (word for word in self.words if word.key not in FUNCTION_WORDS)
        return {word.key: word.spelling for word in content if self.text.is_name(self._token(word))}

    def _space_before(self, word: str) -> str:
        return "" if word == "," and not self._is_tokenised else " "

    def _token(self, word: Word) -> Token:
        span = self.text.doc.char_span(word.start, word.end, alignment_mode="expand")
        assert span is not None
        return span[0]
