"""The default models and settings, as config."""

from typing import Any

from ..core.settings import Settings
from ..models.architectures import STOCK_MASKED_LM

Protect = dict[str, list[str]] | None
Terms = dict[str, str] | list[list[str]] | None

ENCODER = {"@architectures": "spacy-smerti.SentenceEncoder.v1", "name": "sentence-transformers/all-MiniLM-L6-v2"}
MASKED_LM = {"@architectures": "spacy-smerti.MaskedLM.v1", "name": STOCK_MASKED_LM}
SMALL_LM, LARGE_LM = "HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CAUSAL_LM = {"@architectures": "spacy-smerti.CausalLM.v1", "name": None}
MASK_AND_FILL = {
    "@architectures": "spacy-smerti.MaskAndFill.v1",
    "classifier": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "language_model": MASKED_LM["name"],
}


def default_settings(*names: str) -> dict[str, Any]:
    return {name: getattr(Settings(), name) for name in names}
