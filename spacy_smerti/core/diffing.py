"""From a whole new text to edits: only the words that differ change, so the input's own case and spacing survive."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from .edits import Edit, EditKind, Offsets
from .tokens import TOKEN, is_word


class Difference(NamedTuple):
    """The indices of some old words, and of the new ones that take their place. One of the two may be empty."""

    old: range
    new: range

    def word_for_word(self) -> list["Difference"]:
        """A difference for each word, if there are as many new words as old ones."""
        if len(self.old) != len(self.new):
            return [self]
        return [Difference(self.old[n : n + 1], self.new[n : n + 1]) for n in range(len(self.old))]


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Difference]:
    for tag, old_start, old_stop, new_start, new_stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            yield Difference(range(old_start, old_stop), range(new_start, new_stop))


def spaced_edit(text: str, words: Sequence[Offsets], old: range, phrase: str, space: str = " ") -> Edit:
    """Put `phrase` in place of the `old` ones of a text's words and marks. `space` parts it from the word before."""
    if not words:
        return Edit(0, 0, phrase, "fill")
    is_at_word = old.start < len(words) and is_word(text[slice(*words[old.start])])
    # A word leaves the space before it alone. A mark may cling to the word before, so it brings its own.
    keeps_space = old.start == 0 or (is_at_word and (not phrase or phrase[0].isalnum()))
    previous_end = words[old.start - 1][1] if old.start else words[0][0]
    end = words[old[-1]][1] if old else previous_end
    if not phrase and keeps_space and old.stop < len(words) and text[end] == " ":
        start, end = words[old.start][0], end + 1
    elif phrase and old and keeps_space:
        start = words[old.start][0]
    elif phrase and keeps_space and (old.start == 0 or text[end].isspace()):
        start = end = words[old.start][0]
        phrase += " "
    else:
        start, phrase = previous_end, phrase and space + phrase
    is_glued = (phrase or text[max(0, start - 1) : start])[-1:].isalnum() and text[end : end + 1].isalnum()
    return Edit(start, end, phrase + " " * is_glued, "fill")


def diff_edits(
    text: str, new_text: str, kind_of: Callable[[str], EditKind] = lambda words: "fill", *, word_for_word: bool = True
) -> list[Edit]:
    """Sorted edits that give `text` the words and marks of `new_text`. Case and spacing alone make no edit.

    `kind_of` is asked about each edit's new words. Without `word_for_word`, neighbours that change are one edit.
    """
    old, new = list(TOKEN.finditer(text)), list(TOKEN.finditer(new_text))
    words, edits = [word.span() for word in old], []
    for whole in differences([word[0].lower() for word in old], [word[0].lower() for word in new]):
        for removed, added in whole.word_for_word() if word_for_word else [whole]:
            start, end = (new[added[0]].start(), new[added[-1]].end()) if added else (0, 0)
            space = " " * new_text[max(0, start - 1) : start].isspace()
            edit = spaced_edit(text, words, removed, new_text[start:end], space)
            edits.append(edit._replace(kind=kind_of(new_text[start:end])))
    return edits
