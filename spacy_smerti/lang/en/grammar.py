"""English, as the one object that the rest of the package asks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from . import headlines, lexicon, measuring
from .text import Text


class English:
    @staticmethod
    def read(
        docs: Sequence[Doc],
        protect: Mapping[str, Any] | None = None,
        annotate: Callable[[list[Doc]], Iterable[Doc]] | None = None,
    ) -> list["Source"]:
        """`annotate` tags and parses, for the texts whose capitals have misled the pipeline."""
        copies = headlines.reannotate(docs, annotate) if annotate else docs
        return [Source(doc, protect, copy) for doc, copy in zip(docs, copies, strict=True)]

    # For the evaluation.
    normalise = staticmethod(measuring.normalise)
    space_tokens = staticmethod(measuring.space_tokens)
    unigram_probability = staticmethod(measuring.unigram_probability)
    possible_lemmas = staticmethod(measuring.possible_lemmas)
    entity_phrases = staticmethod(measuring.entity_phrases)
    spoils_entity = staticmethod(measuring.spoils_entity)
    polarity = staticmethod(lexicon.polarity)
    valence = staticmethod(lexicon.valence)
    frequency = staticmethod(lexicon.frequency)


GRAMMAR = English()


class Source(Text):
    """An input text, with the grammar of its language."""

    lang = GRAMMAR
