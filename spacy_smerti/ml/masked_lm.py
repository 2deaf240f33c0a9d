"""The default infiller: a pretrained masked language model."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from .batching import padded_batches
from .fine_tuning import FineTuning
from .pretrained import PretrainedShim, SavedAsFolder
from .protocol import Cloze, Guesses, InfillerModel, Placement

# Guesses for a gap: more gives steering a wider choice, and costs time outside the model.
N_GUESSES = 200
MAX_SUBWORDS = 256
# In these families nothing after the last attention block mixes positions, so only the masks need go through it.
BERT_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")

_MASKS: ContextVar[torch.Tensor | None] = ContextVar("masks", default=None)


def _keep_masked_states(module: Any, inputs: Any, output: Any) -> Any:
    masks = _MASKS.get()
    if masks is None:
        return output
    if isinstance(output, tuple):
        return (output[0][masks][None], *output[1:])
    output.last_hidden_state = output.last_hidden_state[masks][None]
    return output


class MaskedLMWeights:
    def __init__(self, source: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source)
        self.network, report = AutoModelForMaskedLM.from_pretrained(source, output_loading_info=True)
        if report["missing_keys"] or self.tokenizer.mask_token_id is None:
            raise ValueError("it is not a masked language model")
        base = self.network.base_model
        last = base.encoder.layer[-1].attention if self.network.config.model_type in BERT_FAMILIES else base
        last.register_forward_hook(_keep_masked_states)
        self._list_words()

    def _list_words(self) -> None:
        """Find the subwords that start a word, after a space and with none before them."""
        vocabulary = self.tokenizer.get_vocab()
        marker = self.tokenizer.tokenize(" the")[0].removesuffix("the")
        size = len(marker)
        spaced = sorted((index, piece[size:]) for piece, index in vocabulary.items() if piece.startswith(marker))
        spaced = [(index, word) for index, word in spaced if word.isascii() and word.isalpha()]
        self.words = [word for _, word in spaced]
        self.columns = {word: column for column, word in enumerate(self.words)}
        self.spaced_ids = torch.tensor([index for index, _ in spaced])
        self.bare_ids = torch.tensor([vocabulary.get(word, index) for index, word in spaced])
        self.is_uncased = self.tokenizer.tokenize(" The") == self.tokenizer.tokenize(" the")

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Subword ids, in which a special token that a user typed is plain text."""
        if not texts:
            return []
        return self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids

    def row(self, pieces: Sequence[Sequence[int]]) -> list[int]:
        """One input: the pieces with a mask between each two. Overlong pieces lose their middles."""
        if sum(map(len, pieces)) + len(pieces) > MAX_SUBWORDS:
            half = max(1, (MAX_SUBWORDS // len(pieces) - 1) // 2)
            pieces = [[*piece[:half], *piece[-half:]] if len(piece) > 2 * half else piece for piece in pieces]
        ids = [self.tokenizer.cls_token_id]
        for piece in pieces:
            ids += [*piece, self.tokenizer.mask_token_id]
        return [*ids[:-1], self.tokenizer.sep_token_id]

    def logits_at_masks(self, ids: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        """One row for each mask, in reading order. The output layer runs nowhere else."""
        token = _MASKS.set(ids == self.tokenizer.mask_token_id)
        try:
            return self.network(input_ids=ids, attention_mask=attention).logits[0]
        finally:
            _MASKS.reset(token)

    def predict(self, rows: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Yield the indices of some rows, and the log probabilities at their masks."""
        for batch, ids, attention in padded_batches(rows, self.tokenizer.pad_token_id, self.network.device):
            with torch.inference_mode():
                log_probs = self.logits_at_masks(ids, attention).log_softmax(-1)
            yield batch, log_probs


class MaskedLM(SavedAsFolder, FineTuning, InfillerModel):
    def __init__(self, name: str) -> None:
        super().__init__("masked_lm", shims=[PretrainedShim(name, MaskedLMWeights)])

    @property
    def weights(self) -> MaskedLMWeights:
        return self.shims[0].weights

    def own_weights(self) -> MaskedLMWeights:
        return self.shims[0].own_weights()

    def load(self) -> None:
        self.weights.network.eval()

    def guess(self, clozes: Sequence[Cloze]) -> list[list[Guesses]]:
        weights = self.weights
        pieces = iter(weights.encode([piece.rstrip(" ") for cloze in clozes for piece in cloze.pieces]))
        rows = [weights.row([next(pieces) for _ in cloze.pieces]) for cloze in clozes]
        results: list[list[Guesses]] = [[] for _ in clozes]
        for batch, log_probs in weights.predict(rows):
            gaps = [(index, gap) for index in batch for gap in range(len(clozes[index].wanted))]
            bare = [not clozes[index].pieces[gap].endswith(" ") for index, gap in gaps]
            by_word = log_probs[:, weights.spaced_ids.to(log_probs.device)]
            if any(bare):
                unspaced = torch.tensor(bare, device=log_probs.device)
                by_word[unspaced] = log_probs[unspaced][:, weights.bare_ids.to(log_probs.device)]
            best = by_word.topk(min(N_GUESSES, len(weights.words))).indices.cpu().numpy()
            for (index, gap), scores, columns in zip(gaps, by_word.cpu().numpy(), best, strict=True):
                guesses = dict(zip([weights.words[c] for c in columns.tolist()], scores[columns].tolist(), strict=True))
                for word in clozes[index].wanted[gap]:
                    column = weights.columns.get(word.lower() if weights.is_uncased else word)
                    if column is not None:
                        guesses[word] = float(scores[column])
                results[index].append(guesses)
        return results

    def score(self, placements: Sequence[Placement]) -> list[float]:
        """Reveal each phrase a subword at a time, from the left, with the rest of it masked."""
        weights = self.weights
        texts = [
            text
            for before, phrase, after in placements
            for text in (before.rstrip(" "), " " * before.endswith(" ") + phrase, after)
        ]
        encoded = weights.encode(texts)
        rows, steps = [], []
        for index in range(len(placements)):
            left, subwords, right = encoded[3 * index : 3 * index + 3]
            for shown, subword in enumerate(subwords):
                hidden = len(subwords) - shown
                rows.append(weights.row([left + subwords[:shown], *[[]] * (hidden - 1), right]))
                steps.append((index, subword, hidden))
        totals = [0.0] * len(placements)
        for batch, log_probs in weights.predict(rows):
            first_mask = 0
            for row in batch:
                index, subword, hidden = steps[row]
                totals[index] += float(log_probs[first_mask, subword])
                first_mask += hidden
        return totals
