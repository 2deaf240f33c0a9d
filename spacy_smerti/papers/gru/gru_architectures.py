"""The registered architectures. Their defaults are the published sizes.

A decoder is as wide as the content and the label together.
"""

from dataclasses import asdict
from typing import TYPE_CHECKING

from thinc.api import Model

from ...core.errors import SmertiError

if TYPE_CHECKING:
    from .recipe import Recipe

CHOICES = {"sampling": ("hard", "soft"), "discriminator_input": ("states", "words")}
MAY_BE_ZERO = ("autoencoding_steps", "adversarial_weight", "classifier_weight")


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
    discriminator_input: str = "states",
) -> Model:
    """The model of Logeswaran et al. (2018)."""
    from .content_gru import ContentGRU

    shared = word_width, content_width, label_width, vocabulary_size, max_words, autoencoding_steps, word_noise
    return _build(
        ContentGRU(*shared, discriminator_width, discriminator_input, sampling, cooling_steps, adversarial_weight)
    )


def build_cross_align(
    word_width: int = 100,
    content_width: int = 500,
    label_width: int = 200,
    filters: int = 128,
    vocabulary_size: int = 30_000,
    max_words: int = 20,
    halving_steps: int = 7000,
    adversarial_weight: float = 1.0,
    autoencoding_steps: int = 0,
    word_noise: float = 0.0,
) -> Model:
    """Cross-align (Shen et al., 2017)."""
    from .cross_align import CrossAlign

    shared = word_width, content_width, label_width, vocabulary_size, max_words, autoencoding_steps, word_noise
    return _build(CrossAlign(*shared, filters, halving_steps, adversarial_weight))


def build_ctrl_gen(
    word_width: int = 100,
    content_width: int = 500,
    label_width: int = 200,
    filters: int = 128,
    vocabulary_size: int = 30_000,
    max_words: int = 20,
    halving_steps: int = 7000,
    classifier_weight: float = 0.1,
    autoencoding_steps: int = 70_000,
    word_noise: float = 0.0,
) -> Model:
    """Ctrl-gen (Hu et al., 2017)."""
    from .ctrl_gen import CtrlGen

    shared = word_width, content_width, label_width, vocabulary_size, max_words, autoencoding_steps, word_noise
    return _build(CtrlGen(*shared, filters, halving_steps, classifier_weight))


def _build(recipe: "Recipe") -> Model:
    from .gru_model import GRURewriter

    for name, value in asdict(recipe).items():
        if name in CHOICES:
            is_valid, advice = value in CHOICES[name], f"one of: {', '.join(CHOICES[name])}"
        elif name == "word_noise":
            is_valid, advice = 0 <= value < 1, "a number from 0 to below 1"
        elif name in MAY_BE_ZERO:
            is_valid, advice = value >= 0, "0 or more"
        else:
            is_valid, advice = value > 0, "a number above 0"
        if not is_valid:
            raise SmertiError(f"{name} is {value!r}. Give {advice}.")
    return GRURewriter(recipe)
