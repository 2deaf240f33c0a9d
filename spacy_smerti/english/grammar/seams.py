"""Where an edit meets the text: "a" or "an" before it, and the capital that a sentence starts with."""

import re
from collections.abc import Sequence

from spacy.tokens import Token

from ...core.edits import Edit
from ..words.articles import indefinite_article
from ..words.casing import capitalise
from ..words.lexicon import FUNCTION_WORDS, look_up
from .text import MARKUP_TAG, Text

_ARTICLE_BEFORE = re.compile(r"(?<![\w'’./-])(an?)\s+(?:[\"“'‘(*_]|<\w+>)*$", re.IGNORECASE)
_ARTICLE_EDIT = re.compile(r"(an?)(\s*)", re.IGNORECASE)
LOOK_BACK = 20


def mend_seams(text: Text, edits: Sequence[Edit]) -> list[Edit]:
    """Takes sorted edits and returns them sorted. Mending twice changes nothing more."""
    return _mend_articles(text, _mend_capitals(text, edits))


def _token_at(text: Text, offset: int) -> Token | None:
    span = text.doc.char_span(offset, offset + 1, alignment_mode="expand") if offset < len(text.string) else None
    return span[0] if span is not None and len(span) and span.start_char == offset else None


def _mend_capitals(text: Text, edits: Sequence[Edit]) -> list[Edit]:
    """A word added or removed at the start of a sentence moves the capital."""
    mended = list(edits)
    for index, edit in enumerate(edits):
        is_added = edit.start == edit.end
        if (edit.text and not is_added) or not text.string[edit.start : edit.start + 1].isupper():
            continue
        first, following = _token_at(text, edit.start), _token_at(text, edit.end)
        if first is None or following is None or not text.starts_sentence(first):
            continue
        if is_added and text.case_at(first) != "sentence":
            continue
        change = _decapitalise if is_added else capitalise
        if is_added:
            mended[index] = edit._replace(text=capitalise(edit.text))
        if index + 1 < len(edits) and edits[index + 1].start == edit.end:
            mended[index + 1] = edits[index + 1]._replace(text=change(edits[index + 1].text))
        elif change(following.text) != following.text and text.is_free(following) and not text.is_name(following):
            mended.append(text.edit(following, change(following.text)))
    return sorted(mended)


def _decapitalise(words: str) -> str:
    first = words.partition(" ")[0]
    is_common = look_up(first.lower()).tags or (first.lower() in FUNCTION_WORDS and not re.match(r"I\b", first))
    is_name = any(word.istitle() for word in words.split()[1:2]) and first.lower() not in FUNCTION_WORDS
    return words[0].lower() + words[1:] if first.istitle() and is_common and not is_name else words


def _mend_articles(text: Text, edits: Sequence[Edit]) -> list[Edit]:
    mended: list[Edit] = []
    for index, edit in enumerate(edits):
        upcoming = edits[index + 1] if index + 1 < len(edits) else None
        touches = upcoming is not None and not text.without_markup[edit.end : upcoming.start].strip(" \"“'‘(")
        following = upcoming.text if upcoming and touches else text.without_markup[edit.end : edit.end + LOOK_BACK]
        if edit.kind == "grammar" and (article := _ARTICLE_EDIT.fullmatch(edit.text)):
            edit = edit._replace(text=_article_for(following, article[1]) + article[2])
        reached = mended[-1].end if mended else 0
        earliest = max(reached, _before_markup(text, edit.start) - LOOK_BACK)
        before = _ARTICLE_BEFORE.search(text.without_markup, earliest, edit.start)
        if before and _is_article(text, *before.span(1)):
            fitting = _article_for(edit.text or following, before[1])
            if fitting != before[1]:
                mended.append(Edit(*before.span(1), fitting, "grammar"))
        if edit.kind != "grammar" or edit.text != text.string[edit.start : edit.end]:
            mended.append(edit)
    return mended


def _before_markup(text: Text, offset: int) -> int:
    """Where the markup begins that stands before `offset`."""
    token = _token_at(text, offset)
    while token is not None and token.i and token.nbor(-1).tag_ == MARKUP_TAG:
        token = token.nbor(-1)
    return offset if token is None else token.idx


def _is_article(text: Text, start: int, end: int) -> bool:
    """Not the "A" of "vitamin A"."""
    token = _token_at(text, start)
    if token is None or text.fixed.overlaps(start, end):
        return False
    return token.text != "A" or text.case_at(token) != "as_given"


def _article_for(following: str, old: str) -> str:
    article = indefinite_article(following)
    first = following.strip().partition(" ")[0]
    if old == "AN" or (old == "A" and first.isupper() and look_up(first.lower()).tags):
        return article.upper()
    return capitalise(article) if old[0].isupper() else article
