"""A pretrained text classifier: its verdicts, the words that they rest on, and training it for other labels."""

from collections.abc import Iterator, Sequence

import numpy
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ..core.edits import Offsets
from .batching import padded_batches

MAX_SUBWORDS = 384


class ClassifierWeights:
    def __init__(self, source: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.network, report = AutoModelForSequenceClassification.from_pretrained(source, output_loading_info=True)
        if report["missing_keys"]:
            # A bare encoder: it has no labels until it is trained.
            self.network.config.is_untrained = True
        self.max_subwords = min(MAX_SUBWORDS, self.tokenizer.model_max_length)

    @property
    def labels(self) -> tuple[str, ...]:
        config = self.network.config
        if getattr(config, "is_untrained", False):
            return ()
        names = [str(config.id2label[index]) for index in range(config.num_labels)]
        # Models on the hub mostly shout theirs. Labels that were learnt here stay as the user wrote them.
        return tuple(names if getattr(config, "keeps_label_case", False) else map(str.lower, names))

    def relabel(self, labels: Sequence[str]) -> None:
        """Take these labels. One that the classifier already knows starts from what it knows."""
        config, known = self.network.config, [label.lower() for label in self.labels]
        name, old = [(name, part) for name, part in self.network.named_modules() if isinstance(part, nn.Linear)][-1]
        new = nn.Linear(old.in_features, len(labels), device=old.weight.device)
        with torch.no_grad():
            nn.init.normal_(new.weight, std=0.02)
            nn.init.zeros_(new.bias)
            for row, label in enumerate(labels):
                if label.lower() in known:
                    new.weight[row] = old.weight[known.index(label.lower())]
                    new.bias[row] = old.bias[known.index(label.lower())]
        self.network.set_submodule(name, new)
        config.id2label, config.label2id = dict(enumerate(labels)), {label: row for row, label in enumerate(labels)}
        config.is_untrained, config.keeps_label_case = False, True

    def _encode(self, texts: Sequence[str]) -> dict:
        limit = self.max_subwords
        return self.tokenizer(
            list(texts), truncation=True, max_length=limit, split_special_tokens=True, return_offsets_mapping=True
        )

    def _batches(self, rows: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        return padded_batches(rows, self.tokenizer.pad_token_id, self.network.device)

    def logits(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Tensor]]:
        """Yield the indices of some texts, and their logits."""
        for batch, ids, attention in self._batches(self._encode(texts)["input_ids"] if texts else []):
            yield batch, self.network(input_ids=ids, attention_mask=attention).logits

    def classify(self, texts: Sequence[str]) -> numpy.ndarray:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        log_probs = numpy.zeros((len(rows), len(self.labels)), dtype="float32")
        with torch.inference_mode():
            for batch, logits in self.logits(list(rows)):
                log_probs[batch] = logits.log_softmax(-1).cpu().numpy()
        return log_probs[[rows[text] for text in texts]]

    def saliences(self, texts: Sequence[str], contrasts: Sequence[tuple[int, int]]) -> list[dict[Offsets, float]]:
        """For each subword, its share of the gradient of the odds between two labels."""
        results: list[dict[Offsets, float]] = [{} for _ in texts]
        if not texts:
            return results
        encoded = self._encode(texts)
        for batch, ids, attention in self._batches(encoded["input_ids"]):
            with torch.inference_mode(False), torch.enable_grad():
                vectors = self.network.get_input_embeddings()(ids.clone()).detach().requires_grad_()
                logits = self.network(inputs_embeds=vectors, attention_mask=attention.clone()).logits
                odds = sum(row[contrasts[i][0]] - row[contrasts[i][1]] for i, row in zip(batch, logits, strict=True))
                (gradient,) = torch.autograd.grad(odds, vectors)  # type: ignore[arg-type]
            for index, norms in zip(batch, gradient.norm(dim=-1).tolist(), strict=True):
                spans = encoded["offset_mapping"][index]
                found = {(start, end): norm for (start, end), norm in zip(spans, norms, strict=False) if end > start}
                total = sum(found.values()) or 1.0
                results[index] = {span: norm / total for span, norm in found.items()}
        return results
