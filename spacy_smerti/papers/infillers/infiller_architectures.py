"""The registered architectures. Their defaults are the paper's."""

from functools import partial

from thinc.api import Model

from ...core.errors import SmertiError

PAPER_MASK_RATES = [0.15, 0.3, 0.45]


def build_transformer(
    width: int = 512,
    encoder_depth: int = 6,
    decoder_depth: int = 6,
    feed_forward: int = 2048,
    heads: int = 8,
    relative_positions: bool = False,
    vocabulary_size: int = 30_000,
    label_smoothing: float = 0.1,
    mask_rates: list[float] = PAPER_MASK_RATES,
) -> Model:
    """SMERTI-Transformer. `relative_positions` swaps its sinusoids for attention that favours near words."""
    from .infiller_model import Seq2Seq
    from .transformer import Transformer

    shape = {
        "width": width,
        "encoder_depth": encoder_depth,
        "decoder_depth": decoder_depth,
        "feed_forward": feed_forward,
        "heads": heads,
    }
    _check({**shape, "vocabulary_size": vocabulary_size}, label_smoothing, mask_rates)
    if width % heads or width % 2:
        raise SmertiError(f"width is {width}. Give an even multiple of heads, which is {heads}.")
    return Seq2Seq(
        "Transformer",
        partial(Transformer, **shape, relative_positions=relative_positions),
        vocabulary_size=vocabulary_size,
        label_smoothing=label_smoothing,
        mask_rates=mask_rates,
    )


def build_rnn(
    width: int = 500,
    encoder_depth: int = 2,
    decoder_depth: int = 2,
    decoder_rate: float = 5.0,
    vocabulary_size: int = 30_000,
    label_smoothing: float = 0.0,
    mask_rates: list[float] = PAPER_MASK_RATES,
) -> Model:
    """SMERTI-RNN. All but the encoder's GRU learns at `decoder_rate` times the optimizer's rate."""
    from .infiller_model import Seq2Seq
    from .rnn import RNN

    shape = {"width": width, "encoder_depth": encoder_depth, "decoder_depth": decoder_depth}
    _check({**shape, "decoder_rate": decoder_rate, "vocabulary_size": vocabulary_size}, label_smoothing, mask_rates)
    return Seq2Seq(
        "RNN",
        partial(RNN, **shape, decoder_rate=decoder_rate),
        vocabulary_size=vocabulary_size,
        label_smoothing=label_smoothing,
        mask_rates=mask_rates,
    )


def _check(positive: dict[str, float], label_smoothing: float, mask_rates: list[float]) -> None:
    for name, value in positive.items():
        if value <= 0:
            raise SmertiError(f"{name} is {value}. Give a number above 0.")
    if not 0 <= label_smoothing < 1:
        raise SmertiError(f"label_smoothing is {label_smoothing}. Give a number from 0 to below 1.")
    if not mask_rates or not all(0 < rate <= 1 for rate in mask_rates):
        raise SmertiError(f"mask_rates is {mask_rates}. Give a list of numbers above 0 and up to 1.")
