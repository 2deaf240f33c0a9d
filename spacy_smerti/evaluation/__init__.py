"""The evaluation of exchanges and of rewrites. The metrics are public; the rest is behind `smerti evaluate`."""

from .judges import AttributeJudge, Judges
from .metrics.exchange import css, slor, spa, stes
from .metrics.rewrite import attribute_accuracy, bleu, g_score, perplexity, round_trip_bleu

__all__ = [
    "AttributeJudge",
    "Judges",
    "attribute_accuracy",
    "bleu",
    "css",
    "g_score",
    "perplexity",
    "round_trip_bleu",
    "slor",
    "spa",
    "stes",
]
