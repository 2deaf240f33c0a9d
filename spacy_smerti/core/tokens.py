"""Between spaCy's tokens and character offsets."""

import re
from functools import cache
from typing import Any, cast

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import get_lang_class

from .edits import Offsets

# For plain strings, where there is no tokenizer: a word, and a word or a mark.
WORD = re.compile(r"\w+(?:['’]\w+)*")
TOKEN = re.compile(rf"{WORD.pattern}|\S")
# The small words at a span's edges, which aligning labels has to know with no dictionary loaded.
ARTICLES = frozenset(["a", "an", "the"])
POSSESSIVES = frozenset(["my", "your", "his", "her", "its", "our", "their"])
_POINTERS = ["this", "that", "these", "those", "some", "any", "each", "every", "another", "several", "many", "both"]
DETERMINERS = ARTICLES | POSSESSIVES | frozenset(_POINTERS)
POSSESSIVE_ENDINGS = frozenset(["'s", "’s", "'", "’"])


def is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def offsets(part: Token | Span) -> Offsets:
    return (part.idx, part.idx + len(part)) if isinstance(part, Token) else (part.start_char, part.end_char)


def span_at(doc: Doc, where: Offsets) -> Span:
    # A later component may have merged tokens.
    return cast(Span, doc.char_span(*where, alignment_mode="expand"))


class PortableSpan(Span):
    """spaCy's own can't be pickled or copied, and a result that holds one must be."""

    def __reduce__(self) -> tuple:
        return exact_span, (self.doc, offsets(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Span:
        # It goes with its Doc, and never copies one for itself.
        return exact_span(memo.get(id(self.doc), self.doc), offsets(self))


def exact_span(doc: Doc, where: Offsets) -> Span:
    """As `span_at`, but its character offsets stay those given, as for the "pizza" in a token "pizza</b"."""
    span = span_at(doc, where)
    if span is not None:
        span = PortableSpan(doc, span.start, span.end)
        span.start_char, span.end_char = where
    return span


@cache
def blank_english() -> Language:
    return get_lang_class("en")()
