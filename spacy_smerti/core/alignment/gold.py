"""Remembering the labels that a `Doc` came with. Once spaCy's recogniser has run, its guesses look just like them."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

GOLD_KEY = "spacy_smerti.gold"
_spacys_ensure_doc = Language._ensure_doc


def watch_gold() -> None:
    """In every pipeline that holds one of our components, which `add_pipe(source=...)` moves with no sign."""
    # Every input passes through this method before the first component, and spaCy has no public hook there.
    Language._ensure_doc = _ensure_doc  # type: ignore[method-assign,assignment]


def gold_of(doc: Doc) -> Doc:
    """`doc` as it came into the pipeline; or itself, if it had no labels then or they have been changed since."""
    if GOLD_KEY not in doc.user_data:
        return doc
    [gold] = DocBin().from_bytes(doc.user_data[GOLD_KEY]).get_docs(doc.vocab)
    return gold if gold.text == doc.text and _entities(gold) <= _entities(doc) else doc


def _ensure_doc(nlp: Language, given: Any) -> Doc:
    doc = _spacys_ensure_doc(nlp, given)
    if not isinstance(given, str) and len(doc) and (doc.has_annotation("ENT_IOB") or doc.spans):
        assigned = {name for pipe in nlp.pipe_names for name in nlp.get_pipe_meta(pipe).assigns}
        if assigned & {"doc.ents", "doc.spans"} and assigned & {"doc._.exchange", "doc._.rewrite"}:
            doc.user_data[GOLD_KEY] = DocBin(docs=[gold_of(doc)]).to_bytes()
    return doc


def _entities(doc: Doc) -> set[tuple[int, int, str]]:
    return {(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents}
