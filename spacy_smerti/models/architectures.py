"""The registered architectures. Model code is imported when one is built, not when spaCy starts."""

from typing import Any

from thinc.api import Model

from ..core.servers import ServerSettings

STOCK_MASKED_LM = "distilbert/distilroberta-base"


def build_sentence_encoder(name: str) -> Model:
    """A sentence-transformers model with mean pooling, from a hub name or a folder."""
    from .encoder import SentenceEncoder

    return SentenceEncoder(name)


def build_masked_lm(name: str) -> Model:
    """A pretrained masked language model, from a hub name or a folder."""
    from .masked_lm import MaskedLM

    model = MaskedLM(name)
    model.is_stock = name == STOCK_MASKED_LM
    return model


def build_causal_lm(name: str | None = None, adapter: str | None = None) -> Model:
    """A pretrained causal language model, from a hub name or a folder. With no name it is the preset's.

    `adapter` is a folder that `train_editor` made.
    """
    from .causal_lm import CausalLM

    return CausalLM(name, adapter)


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
