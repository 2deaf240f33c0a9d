"""The sentence encoder that similarity comes from, hosted by spacy-transformers."""

import hashlib
from collections.abc import Callable, Sequence

import numpy
import torch
from spacy_transformers.layers import TransformerModel
from spacy_transformers.span_getters import get_doc_spans
from thinc.api import Model

from .batching import padded_batches
from .pretrained import PretrainedShim, SavedAsFolder

MAX_SUBWORDS = 128


class EncoderWeights:
    def __init__(self, source: str) -> None:
        self.host = TransformerModel(source, get_doc_spans, tokenizer_config={}, transformer_config={})
        self.host.initialize()
        self.tokenizer = self.host.tokenizer
        self.network = self.host.transformer

    def embed(self, texts: Sequence[str]) -> numpy.ndarray:
        # The host's own forward pass aligns subwords to Docs and draws from `random`; neither is wanted here.
        tokenizer, network = self.tokenizer, self.network
        vectors = numpy.zeros((len(texts), network.config.hidden_size), dtype="float32")
        rows = tokenizer(list(texts), truncation=True, max_length=MAX_SUBWORDS)["input_ids"] if texts else []
        with torch.inference_mode():
            for batch, ids, attention in padded_batches(rows, tokenizer.pad_token_id, network.device):
                states = network(input_ids=ids, attention_mask=attention).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize((states * attention[..., None]).sum(1)).cpu().numpy()
        return vectors

    def fingerprint(self) -> str:
        """Tells these weights from others, for caches; a sample of each tensor is enough."""
        digest = hashlib.sha256()
        for name, tensor in sorted(self.network.named_parameters()):
            # The pooler is unused, and random where a checkpoint lacks it.
            if "pooler" not in name:
                digest.update(tensor.detach().flatten()[::101].cpu().numpy().tobytes())
        return digest.hexdigest()[:16]


class SentenceEncoder(SavedAsFolder, Model[Sequence[str], numpy.ndarray]):
    """Maps texts to vectors of unit length."""

    def __init__(self, name: str) -> None:
        super().__init__("sentence_encoder", _forward, shims=[PretrainedShim(name, EncoderWeights)])

    def load(self) -> EncoderWeights:
        return self.shims[0].weights


def _forward(model: SentenceEncoder, texts: Sequence[str], is_train: bool) -> tuple[numpy.ndarray, Callable]:
    return model.load().embed(texts), lambda gradient: []
