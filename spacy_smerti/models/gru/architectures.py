"""The registered architecture. Its defaults are the paper's."""

from functools import partial

from thinc.api import Model

from ...core.errors import SmertiError

SAMPLINGS = ("hard", "soft")


def build_content_gru(
    word_width: int = 300,
    content_width: int = 500,
    label_width: int = 200,
    discriminator_width: int = 500,
    vocabulary_size: int = 30_000,
    max_words: int = 20,
    sampling: str = "hard",
    cooling_steps: int = 10_000,
    adversarial_weight: float = 1.0,
    autoencoding_steps: int = 0,
    word_noise: float = 0.0,
) -> Model:
    """The model of Logeswaran et al. (2018). The decoder is as wide as the content and the label together."""
    from .losses import Recipe
    from .model import ContentGRU
    from .network import GRUNetworks

    shape = {
        "word_width": word_width,
        "content_width": content_width,
        "label_width": label_width,
        "discriminator_width": discriminator_width,
    }
    counts = {**shape, "vocabulary_size": vocabulary_size, "max_words": max_words, "cooling_steps": cooling_steps}
    for name, count in counts.items():
        if count <= 0:
            raise SmertiError(f"{name} is {count}. Give a number above 0.")
    for name, value in {"adversarial_weight": adversarial_weight, "autoencoding_steps": autoencoding_steps}.items():
        if value < 0:
            raise SmertiError(f"{name} is {value}. Give 0 or more.")
    if not 0 <= word_noise < 1:
        raise SmertiError(f"word_noise is {word_noise}. Give a number from 0 to below 1.")
    if sampling not in SAMPLINGS:
        raise SmertiError(f"sampling is {sampling!r}. Give one of: {', '.join(SAMPLINGS)}.")
    recipe = Recipe(sampling == "soft", cooling_steps, adversarial_weight, autoencoding_steps, word_noise)
    return ContentGRU(partial(GRUNetworks, **shape), recipe, vocabulary_size=vocabulary_size, max_words=max_words)
