"""Headlines and shouting. A tagger takes their capitals for names, so it is shown the text in ordinary case."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Token

from ..words.casing import style_around
from ..words.lexicon import FUNCTION_WORDS, look_up

_ANNOTATION: list[int | str] = ["TAG", "POS", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]
_SURE_NAMES = ("PERSON", "GPE", "LOC", "NORP")
# In a headline, a longer "organisation" is more often a run of ordinary words.
MAX_NAME_WORDS = 2


def reannotate(docs: Sequence[Doc], annotate: Callable[[list[Doc]], Iterable[Doc]]) -> list[Doc]:
    """The docs, with those that have misleading capitals replaced by better annotated copies."""
    plain = {}
    for index, doc in enumerate(docs):
        words = [token.lower_ if _has_false_capital(token) else token.text for token in doc]
        if doc.has_annotation("DEP") and words != [token.text for token in doc]:
            words[0] = words[0][:1].upper() + words[0][1:]
            plain[index] = Doc(doc.vocab, words=words, spaces=[bool(token.whitespace_) for token in doc])
    results = list(docs)
    for index, annotated in zip(plain, annotate(list(plain.values())) if plain else (), strict=True):
        if annotated.has_annotation("DEP"):
            copy = Doc(annotated.vocab, [t.text for t in docs[index]], [bool(t.whitespace_) for t in annotated])
            annotation: Any = annotated.to_array(_ANNOTATION)
            results[index] = copy.from_array(_ANNOTATION, annotation)
    return results


def _is_ordinary(token: Token) -> bool:
    return token.lower_ in FUNCTION_WORDS or bool(look_up(token.lower_).tags)


def _has_false_capital(token: Token) -> bool:
    if not token.text[0].isupper() or token.text == "I" or not _is_ordinary(token):
        return False
    style = style_around(token)
    if style != "title":
        return style == "upper"
    if token.is_upper and len(token) > 1:
        return False
    if token.lower_ in FUNCTION_WORDS or not token.ent_type_:
        return True
    before, after = token.doc[max(0, token.i - 8) : token.i + 1], token.doc[token.i + 1 : token.i + 9]
    length = next((i + 1 for i, word in enumerate(reversed(before)) if word.ent_iob_ != "I"), len(before))
    length += next((i for i, word in enumerate(after) if word.ent_iob_ != "I"), len(after))
    is_verb = not look_up(token.lower_).tags.keys().isdisjoint(["VBZ", "VBD"]) and token.ent_iob_ == "I"
    return is_verb or length > MAX_NAME_WORDS + (token.ent_type_ in _SURE_NAMES)
