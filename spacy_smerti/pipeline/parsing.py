"""Tagging and parsing a text again: a headline in ordinary case, words without their markup, or a rewrite."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

_ENCODERS = ("tok2vec", "transformer", "curated_transformer")
_ANNOTATORS = (*_ENCODERS, "tagger", "parser", "attribute_ruler", "lemmatizer", "ner")
_SPARE_PIPELINE = "en_core_web_sm"


def parser_for(docs: Sequence[Doc], own: Language) -> Language:
    """`own` made the component. `add_pipe(source=...)` can put that behind a parser which it is never shown."""
    is_hidden = not _annotators(own) and any(doc.vocab is not own.vocab and doc.has_annotation("DEP") for doc in docs)
    return (is_hidden and _spare_pipeline()) or own


@cache
def _spare_pipeline() -> Language | None:
    return spacy.load(_SPARE_PIPELINE) if spacy.util.is_package(_SPARE_PIPELINE) else None


def tag_and_parse(nlp: Language, docs: Iterable[Doc]) -> Iterable[Doc]:
    # A pipeline's labels and vectors are in its own vocabulary.
    docs = (doc if doc.vocab is nlp.vocab else Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs)
    for component in _annotators(nlp):
        docs = component.pipe(docs)
    return docs


def _annotators(nlp: Language) -> list[Any]:
    return [component for name, component in nlp.pipeline if nlp.get_pipe_meta(name).factory in _ANNOTATORS]
