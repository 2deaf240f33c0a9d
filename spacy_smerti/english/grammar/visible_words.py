"""The words that a reader sees, where a `Doc`'s tokens are not those: "pizza</b", "pizza(large", or a merged phrase.

The pipeline is shown the words alone, and its analysis is laid over a copy of the text in which markup has tokens of
its own.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from . import headlines
from .text import MARKUP, MARKUP_TAG, Text

# A bracket or a character reference that a tokenizer leaves inside a word.
_JOINT = re.compile(r"(?<=[^\W\d_]{2})(?:[(\[{](?!s\))|&\#?\w{1,10};)|(?:[)\]}]|&\#?\w{1,10};)(?=[^\W\d_]{2})")
_ANNOTATION = {"tags": "TAG", "pos": "POS", "lemmas": "LEMMA", "deps": "DEP", "heads": "DEP", "ents": "ENT_IOB"}


class Piece(NamedTuple):
    start: int
    end: int
    is_seen: bool = True


def reannotate(
    docs: Sequence[Doc], annotate: Callable[[list[Doc]], Iterable[Doc]], tokenize: Callable[[str], Doc] | None
) -> list[Doc]:
    """The docs, with those whose tokens or capitals mislead replaced by better annotated copies."""
    if tokenize is None:
        return headlines.reannotate(docs, annotate)
    strings, plain = [doc.text for doc in docs], list(docs)
    cut = {n: _cut_pieces(strings[n], tokenize) for n, doc in enumerate(docs) if _has_hidden_words(doc, strings[n])}
    bare = [_doc_of(docs[n], strings[n], [each for each in pieces if each.is_seen]) for n, pieces in cut.items()]
    for n, doc in zip(cut, annotate(bare) if bare else (), strict=True):
        plain[n] = doc
    copies = headlines.reannotate(plain, annotate)
    return [_with_markup(copy, strings[n], cut[n]) if n in cut else copy for n, copy in enumerate(copies)]


def _has_hidden_words(doc: Doc, string: str) -> bool:
    is_merged = any(len(token.text.split()) > 1 for token in doc)
    return is_merged or bool(MARKUP.search(string)) or any(_JOINT.search(t.text) for t in doc if not t.like_url)


def _cut_pieces(string: str, tokenize: Callable[[str], Doc]) -> list[Piece]:
    """The tokens of the text between markup and joints, and a token for each of those."""
    pieces: list[Piece] = []
    reached = 0
    for start, end, is_seen in [*_cuts(string), (len(string), len(string), False)]:
        # A single space belongs to the token before it.
        reached += bool(pieces) and reached < start and string[reached] == " "
        pieces += [Piece(reached + t.idx, reached + t.idx + len(t)) for t in tokenize(string[reached:start])]
        pieces += [Piece(start, end, is_seen)] if start < end else []
        reached = end
    return pieces


def _cuts(string: str) -> Iterator[tuple[int, int, bool]]:
    reached = 0
    for start, end in [*(match.span() for match in MARKUP.finditer(string)), (len(string), len(string))]:
        yield from ((*joint.span(), joint[0] != "&nbsp;") for joint in _JOINT.finditer(string, reached, start))
        if start < end:
            yield start, end, False
        reached = end


def _with_markup(seen: Doc, string: str, pieces: list[Piece]) -> Doc:
    """The whole text, with the analysis of its words. Markup hangs, as a quote does, on the word that it touches."""
    places = [index for index, piece in enumerate(pieces) if piece.is_seen]
    if not places:
        return _doc_of(seen, string, pieces)
    rows, passed = [], 0
    for piece in pieces:
        token = seen[min(passed, len(seen) - 1)]
        entity = f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "O"
        if piece.is_seen:
            rows.append((token.tag_, token.pos_, token.lemma_, token.dep_, places[token.head.i], entity))
        else:
            closes = passed == len(seen) or (passed > 0 and not string[piece.end : piece.end + 1].strip(".,;:!? \n"))
            is_inside = passed < len(seen) and token.ent_iob_ == "I"
            rows.append((MARKUP_TAG, "PUNCT", "", "punct", places[passed - closes], entity if is_inside else "O"))
        passed += piece.is_seen
    columns = zip(_ANNOTATION.items(), zip(*rows, strict=True), strict=True)
    annotation = {name: list(values) for (name, attribute), values in columns if seen.has_annotation(attribute)}
    return _doc_of(seen, string, pieces, **annotation)


def _doc_of(doc: Doc, string: str, pieces: list[Piece], **annotation: Any) -> Doc:
    starts = [*(piece.start for piece in pieces[1:]), len(string)]
    spaces = [_is_space(string, piece.end, following) for piece, following in zip(pieces, starts, strict=False)]
    return Doc(doc.vocab, words=[string[start:end] for start, end, _ in pieces], spaces=spaces, **annotation)


def _is_space(string: str, start: int, end: int) -> bool:
    """Markup that is left out between two tokens counts as a space only before a word."""
    return start < end and (string[start].isspace() or string[end - 1].isspace() or string[end : end + 1].isalnum())


def read_texts(
    docs: Sequence[Doc],
    protect: Mapping[str, Any] | None = None,
    annotate: Callable[[list[Doc]], Iterable[Doc]] | None = None,
    tokenize: Callable[[str], Doc] | None = None,
) -> list[Text]:
    """`annotate` tags and parses, for the texts whose capitals or markup have misled the pipeline."""
    copies = reannotate(docs, annotate, tokenize) if annotate else docs
    return [Text(doc, protect, copy) for doc, copy in zip(docs, copies, strict=True)]
