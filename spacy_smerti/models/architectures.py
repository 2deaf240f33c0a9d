"""The registered architectures. Model code is imported when one is built, not when spaCy starts."""

from typing import Any

from thinc.api import Model

from ..core.servers import ServerSettings


def build_sentence_encoder(name: str) -> Model:
    """A sentence-transformers model with mean pooling, from a hub name or a folder."""
    from .encoder import SentenceEncoder

    return SentenceEncoder(name)


def build_masked_lm(name: str) -> Model:
    """A pretrained masked language model, from a hub name or a folder."""
    from .masked_lm import MaskedLM

    return MaskedLM(name)


def build_causal_lm(name: str | None = None) -> Model:
    """A pretrained causal language model, from a hub name or a folder. With no name it is the preset's."""
    from .causal_lm import CausalLM

    return CausalLM(name)


def build_chat_server(
    url: str,
    name: str,
    key_variable: str | None = None,
    concurrency: int = ServerSettings.concurrency,
    timeout: float = ServerSettings.timeout,
    retries: int = ServerSettings.retries,
    parameters: dict[str, Any] | None = None,
) -> Model:
    """The model `name` on a server with OpenAI's chat API, as a writer."""
    from .chat_server import ChatServer

    return ChatServer(ServerSettings(url, name, key_variable, concurrency, timeout, retries, parameters or {}))


def build_mask_and_fill(classifier: str, language_model: str) -> Model:
    """A text classifier and a masked language model, each from a hub name or a folder."""
    from .attributes.mask_and_fill import MaskAndFill

    return MaskAndFill(classifier, language_model)
