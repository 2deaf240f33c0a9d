"""The attributes on `doc._`. All of them read and write plain data in `doc.user_data`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc

from . import rewrites
from .errors import SmertiError
from .results import Exchange, from_record, to_record
from .rewrites import Rewrite
from .settings import RewriteSettings, Settings

RECORD_KEY = "spacy_smerti.exchange"
REWRITE_KEY = "spacy_smerti.rewrite"
# The extensions that carry a text's own request, and the setting that each overrides.
REQUESTS = {"replacement_entity": "entity", "mask_rate": "mask_rate", "instead_of": "instead_of"}


def requested_settings(doc: Doc) -> dict[str, Any]:
    values = {setting: _get_request(name, doc) for name, setting in REQUESTS.items()}
    return {setting: value for setting, value in values.items() if value is not None}


def _key(name: str) -> Any:
    """Where spaCy itself would keep the extension's value."""
    return ("._.", name, None, None)


def _get_request(name: str, doc: Doc) -> Any:
    return doc.user_data.get(_key(name))


def _set_request(name: str, doc: Doc, value: Any) -> None:
    if value is not None:
        Settings(**{REQUESTS[name]: value})
        # A NumPy scalar from a data frame is not plain data.
        value = float(value) if name == "mask_rate" else str(value)
    doc.user_data[_key(name)] = value


def get_exchange(doc: Doc) -> Exchange | None:
    record = doc.user_data.get(RECORD_KEY)
    return None if record is None else from_record(doc, record)


def set_exchange(doc: Doc, exchange: Exchange) -> None:
    if not isinstance(exchange, Exchange) or (exchange.doc is not doc and exchange.doc.text != doc.text):
        raise SmertiError(
            "doc._.exchange takes an Exchange of this text: use dataclasses.replace(doc._.exchange, ...)."
        )
    doc.user_data[RECORD_KEY] = to_record(exchange)


def _get_replaced(doc: Doc) -> str:
    exchange = get_exchange(doc)
    return exchange.text if exchange else doc.text


def _get_masked(doc: Doc) -> str:
    exchange = get_exchange(doc)
    return exchange.masked if exchange else doc.text


def _get_variants(doc: Doc) -> list[str]:
    exchange = get_exchange(doc)
    return [variant.text for variant in exchange.variants] if exchange else [doc.text]


def requested_target(doc: Doc) -> str | None:
    return _get_request("target_attribute", doc)


def _set_target(doc: Doc, target: Any) -> None:
    RewriteSettings(target)
    doc.user_data[_key("target_attribute")] = None if target is None else str(target)


def get_rewrite(doc: Doc) -> Rewrite | None:
    record = doc.user_data.get(REWRITE_KEY)
    return None if record is None else rewrites.from_record(doc, record)


def set_rewrite(doc: Doc, rewrite: Rewrite) -> None:
    if not isinstance(rewrite, Rewrite) or (rewrite.doc is not doc and rewrite.doc.text != doc.text):
        raise SmertiError("doc._.rewrite takes a Rewrite of this text: use dataclasses.replace(doc._.rewrite, ...).")
    doc.user_data[REWRITE_KEY] = rewrites.to_record(rewrite)


def _get_rewritten(doc: Doc) -> str:
    rewrite = get_rewrite(doc)
    return rewrite.text if rewrite else doc.text


_Accessors = dict[str, tuple[Callable, Callable | None]]
_REWRITE_ACCESSORS: _Accessors = {
    "target_attribute": (requested_target, _set_target),
    "rewrite": (get_rewrite, set_rewrite),
    "rewritten": (_get_rewritten, None),
}
_EXCHANGE_ACCESSORS: _Accessors = {
    **{name: (partial(_get_request, name), partial(_set_request, name)) for name in REQUESTS},
    "exchange": (get_exchange, set_exchange),
    "replaced": (_get_replaced, None),
    "masked": (_get_masked, None),
    "variants": (_get_variants, None),
}


def _is_ours(name: str) -> bool:
    # By module, not identity: a worker process gets copies of its parent's getters.
    getter = Doc.get_extension(name)[2]
    return getattr(getattr(getter, "func", getter), "__module__", None) == __name__


def register_extensions() -> None:
    """Add the attributes to `doc._`. Components do this; call it to read stored `Doc`s without a pipeline."""
    # A program that makes only exchanges may have its own use for the rewriter's names.
    _register(_EXCHANGE_ACCESSORS, _REWRITE_ACCESSORS if all(map(_is_available, _REWRITE_ACCESSORS)) else {})


def register_exchange_extensions() -> None:
    _register(_EXCHANGE_ACCESSORS)


def register_rewrite_extensions() -> None:
    _register(_REWRITE_ACCESSORS)


def _is_available(name: str) -> bool:
    return not Doc.has_extension(name) or _is_ours(name)


def _register(*groups: _Accessors) -> None:
    accessors = {name: pair for group in groups for name, pair in group.items()}
    for name in accessors:
        if not _is_available(name):
            raise SmertiError(
                f"spacy-smerti needs the extension doc._.{name}, but other code has registered it. "
                f"Rename that one, or call Doc.remove_extension({name!r}) before adding the component."
            )
    for name, (getter, setter) in accessors.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=setter)
