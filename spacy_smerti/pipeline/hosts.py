"""The pipelines that hold a component: `add_pipe(source=...)` puts the same object in another."""

from collections.abc import Iterable
from weakref import WeakSet

from spacy.language import Language
from spacy.tokens import Doc

from ..core.alignment.gold import watch_gold

_ENCODERS = ("tok2vec", "transformer", "curated_transformer")
ANNOTATORS = (*_ENCODERS, "tagger", "parser", "attribute_ruler", "lemmatizer", "ner")


class Hosts:
    def __init__(self, nlp: Language) -> None:
        self.latest = nlp
        self._earlier: WeakSet[Language] = WeakSet()
        watch_gold(nlp)

    def __reduce__(self) -> tuple:
        return Hosts, (self.latest,)

    def add(self, nlp: Language) -> None:
        self._earlier.add(self.latest)
        self.latest = nlp
        watch_gold(nlp)

    def of(self, doc: Doc) -> Language:
        """The one that made `doc`."""
        return next((nlp for nlp in (self.latest, *self._earlier) if nlp.vocab is doc.vocab), self.latest)


def tag_and_parse(nlp: Language, docs: Iterable[Doc]) -> Iterable[Doc]:
    for name, component in nlp.pipeline:
        if nlp.get_pipe_meta(name).factory in ANNOTATORS:
            docs = component.pipe(docs)  # type: ignore[attr-defined]
    return docs
