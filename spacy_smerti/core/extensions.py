"""The attributes on `doc._`. All of them read and write plain data in `doc.user_data`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from spacy.tokens import Doc

from .errors import SmertiError
from .records import get_exchange, get_rewrite, set_exchange, set_rewrite
from .results import Result
from .settings import Settings
from .swaps import plain_swaps, read_swaps, refuse_entity

# The extensions that carry a text's own request, and the setting that each overrides.
EXCHANGE_REQUESTS = {
    "replacement_entity": "entity",
    "mask_rate": "mask_rate",
    "instead_of": "instead_of",
    "swaps": "swaps",
}
REWRITE_REQUESTS = {"target_attribute": "target", "aspect": "aspect"}

_Accessors = dict[str, tuple[Callable, Callable | None]]


def requested_settings(doc: Doc, requests: Mapping[str, str]) -> dict[str, Any]:
    values = {setting: _get_request(name, doc) for name, setting in requests.items()}
    return {setting: value for setting, value in values.items() if value not in (None, "")}


def _key(name: str) -> Any:
    """Where spaCy itself would keep the extension's value."""
    return ("._.", name, None, None)


def _get_request(name: str, doc: Doc) -> Any:
    value = doc.user_data.get(_key(name))
    # A copy, so that every change is checked.
    if name == "target_attribute" and isinstance(value, list | tuple):
        return list(value)
    return [dict(swap) for swap in value] if name == "swaps" and value else value


def _set_request(name: str, setting: str, doc: Doc, value: Any) -> None:
    if value is not None and name == "swaps":
        value = plain_swaps(read_swaps(value, doc.text)) or None
    elif value is not None:
        Settings(**{setting: value})
        # A NumPy scalar from a data frame is not plain data.
        if isinstance(value, list | tuple):
            value = tuple(map(str, value)) or None
        else:
            value = float(value) if name == "mask_rate" else str(value)
    refuse_entity(requested_settings(doc, EXCHANGE_REQUESTS) | {setting: value})
    doc.user_data[_key(name)] = value


def _request_accessors(requests: Mapping[str, str]) -> _Accessors:
    return {name: (partial(_get_request, name), partial(_set_request, name, to)) for name, to in requests.items()}


def _get_text(get_result: Callable[[Doc], Result | None], name: str, doc: Doc) -> str:
    result = get_result(doc)
    return getattr(result, name) if result else doc.text


def _get_variants(doc: Doc) -> list[str]:
    exchange = get_exchange(doc)
    return [variant.text for variant in exchange.variants] if exchange else [doc.text]


_REWRITE_ACCESSORS: _Accessors = {
    **_request_accessors(REWRITE_REQUESTS),
    "rewrite": (get_rewrite, set_rewrite),
    "rewritten": (partial(_get_text, get_rewrite, "text"), None),
}
_EXCHANGE_ACCESSORS: _Accessors = {
    **_request_accessors(EXCHANGE_REQUESTS),
    "exchange": (get_exchange, set_exchange),
    "replaced": (partial(_get_text, get_exchange, "text"), None),
    "masked": (partial(_get_text, get_exchange, "masked"), None),
    "variants": (_get_variants, None),
}


def _is_available(name: str) -> bool:
    if not Doc.has_extension(name):
        return True
    # By module, not identity: a worker process gets copies of its parent's getters.
    getter = Doc.get_extension(name)[2]
    return str(getattr(getattr(getter, "func", getter), "__module__", None)).startswith(__package__)


def register_extensions() -> None:
    """Add the attributes to `doc._`. Components do this; call it to read stored `Doc`s without a pipeline."""
    # A program that makes only exchanges may have its own use for the rewriter's names.
    _register(_EXCHANGE_ACCESSORS | (_REWRITE_ACCESSORS if all(map(_is_available, _REWRITE_ACCESSORS)) else {}))


def register_exchange_extensions() -> None:
    _register(_EXCHANGE_ACCESSORS)


def register_rewrite_extensions() -> None:
    _register(_REWRITE_ACCESSORS)


def _register(accessors: _Accessors) -> None:
    for name in accessors:
        if not _is_available(name):
            raise SmertiError(
                f"spacy-smerti needs the extension doc._.{name}, but other code has registered it. "
                f"Rename that one, or call Doc.remove_extension({name!r}) before adding the component."
            )
    for name, (getter, setter) in accessors.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=setter)
