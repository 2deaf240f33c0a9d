"""Results as the plain data that a `Doc` stores, which msgpack and pickle can carry."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

from spacy.tokens import Doc

from .edits import Edit, Offsets, Ranges, splice
from .errors import SmertiError
from .results import Exchange, Result, Rewrite, with_spans
from .swaps import Swap
from .tokens import exact_span, offsets

# Format 1 has no scores, no swaps and no digest of the text. Format 2 has no suggestion and no aspect.
FORMAT = 3
Record = dict[str, Any]


def get_exchange(doc: Doc) -> Exchange | None:
    record = _read(doc, "exchange")
    if record is None:
        return None
    edits, *alternatives = map(_edits, record["variants"])
    score, *alternative_scores = record.get("scores", [None])
    return Exchange(
        doc,
        status=record["status"],
        entity=record["entity"],
        original=None if record["original"] is None else exact_span(doc, record["original"]),
        mentions=[exact_span(doc, mention) for mention in record["mentions"]],
        gaps=[(start, end) for start, end in record["gaps"]],
        edits=edits,
        alternatives=alternatives,
        score=score,
        alternative_scores=alternative_scores,
        swaps=with_spans(doc, (Swap(*swap) for swap in record.get("swaps", ()))),
        is_named=record.get("is_named", False),
        certainty=record.get("certainty", 1.0),
        suggested_edits=_edits(record.get("suggestion", ())),
        cause=record.get("cause", ""),
    )


def set_exchange(doc: Doc, exchange: Exchange) -> None:
    _check(doc, exchange, Exchange, "exchange")
    original, variants = exchange.original, exchange.variants
    doc.user_data["spacy_smerti.exchange"] = {
        "format": FORMAT,
        "text": _digest(doc),
        "status": exchange.status,
        "entity": exchange.entity,
        "original": None if original is None else offsets(original),
        "mentions": tuple(map(offsets, exchange.mentions)),
        "gaps": _checked_gaps(exchange),
        "variants": tuple(map(_plain_edits, variants)),
        "scores": tuple(map(_plain_score, variants)),
        "swaps": tuple(map(tuple, exchange.as_candidate().swaps)),
        "is_named": exchange.is_named,
        "certainty": float(exchange.certainty),
        "suggestion": tuple(map(tuple, exchange.suggested_edits)),
        "cause": exchange.cause,
    }


def get_rewrite(doc: Doc) -> Rewrite | None:
    record = _read(doc, "rewrite")
    if record is None:
        return None
    edits, labels = _edits(record["edits"]), tuple(record["labels"])
    target = list(record["target"]) if isinstance(record["target"], list | tuple) else record["target"]
    attributes = tuple(map(tuple, record.get("attributes", ())))
    suggested = _edits(record.get("suggestion", ()))
    score, aspect = record.get("score"), record.get("aspect")
    return Rewrite(doc, record["status"], target, edits, labels, score, attributes, suggested, aspect)


def set_rewrite(doc: Doc, rewrite: Rewrite) -> None:
    _check(doc, rewrite, Rewrite, "rewrite")
    doc.user_data["spacy_smerti.rewrite"] = {
        "format": FORMAT,
        "text": _digest(doc),
        "status": rewrite.status,
        "target": tuple(rewrite.target) if isinstance(rewrite.target, list) else rewrite.target,
        "edits": _plain_edits(rewrite),
        "labels": tuple(rewrite.labels),
        "score": _plain_score(rewrite),
        "attributes": tuple(map(tuple, rewrite.attributes)),
        "suggestion": tuple(map(tuple, rewrite.suggested_edits)),
        "aspect": rewrite.aspect,
    }


def _read(doc: Doc, name: str) -> Record | None:
    record = doc.user_data.get(f"spacy_smerti.{name}")
    if record is not None and record["format"] > FORMAT:
        raise SmertiError(
            f"This Doc's {name} is in format {record['format']}, and this version reads up to {FORMAT}. "
            "Upgrade spacy-smerti."
        )
    # `Span.as_doc` copies a record to a part of its text.
    return None if record is None or ("text" in record and record["text"] != _digest(doc)) else record


def _digest(doc: Doc) -> str:
    return blake2b(doc.text.encode(), digest_size=8).hexdigest()


def _check(doc: Doc, result: Result, kind: type[Result], name: str) -> None:
    if not isinstance(result, kind) or (result.doc is not doc and result.doc.text != doc.text):
        raise SmertiError(
            f"doc._.{name} takes the {kind.__name__} of this text: use dataclasses.replace(doc._.{name}, ...)."
        )


def _edits(stored: Sequence[Sequence[Any]]) -> list[Edit]:
    return [Edit(*edit) for edit in stored]


def _plain_edits(result: Result) -> tuple[tuple, ...]:
    edits = sorted(result.edits)
    splice(result.doc.text, edits)
    return tuple(map(tuple, edits))


def _plain_score(result: Result) -> float | None:
    return None if result.score is None else float(result.score)


def _checked_gaps(exchange: Exchange) -> tuple[Offsets, ...]:
    gaps = sorted((int(start), int(end)) for start, end in exchange.gaps)
    entities = Ranges((edit.start, edit.end) for edit in exchange.edits if edit.kind == "entity")
    reached, length = 0, len(exchange.doc.text)
    for start, end in gaps:
        if not reached <= start < end <= length or entities.overlaps(start, end):
            raise SmertiError(
                f"The gap ({start}, {end}) is empty, outside the text, or overlaps another gap or the entity. "
                "Give gaps as separate (start, end) character offsets in doc.text."
            )
        reached = end
    return tuple(gaps)
