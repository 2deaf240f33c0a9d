"""The default infiller: a pretrained masked language model."""

from collections.abc import Iterable, Sequence

import torch
from thinc.api import Optimizer

from . import fine_tuning
from .exercises import Exercise, Masking
from .masked_lm_weights import MaskedLMWeights
from .pretrained import PretrainedShim, SavedAsFolder
from .protocol import Cloze, Guesses, Mark, TrainableModel
from .upper_layers import UpperLayers

# Guesses for a gap: more gives steering a wider choice, and costs time outside the model.
N_GUESSES = 200


class MaskedLM(SavedAsFolder, TrainableModel):
    # As at use: each gap is one content word, and most of the others are in sight.
    masking = Masking((0.1, 0.2, 0.3), content_only=True, merge=False)

    def __init__(self, name: str) -> None:
        super().__init__("masked_lm", shims=[PretrainedShim(name, MaskedLMWeights)])
        self._upper_layers = UpperLayers(self.shims[0])

    @property
    def weights(self) -> MaskedLMWeights:
        return self.shims[0].weights

    def load(self) -> None:
        self.weights.network.eval()

    def guess(self, clozes: Sequence[Cloze]) -> list[list[Guesses]]:
        weights, known = self.weights, self.weights.whole_words()
        texts = [[piece.rstrip(" ") for piece in cloze.pieces] for cloze in clozes]
        rows = [weights.row(pieces) for pieces in weights.encode_parts(texts)]
        results: list[list[Guesses]] = [[] for _ in clozes]
        for batch, log_probs in weights.predict(rows):
            gaps = [(index, gap) for index in batch for gap in range(len(clozes[index].wanted))]
            bare = [not weights.is_spaced(clozes[index].pieces, gap) for index, gap in gaps]
            by_word = log_probs[:, known.spaced_ids.to(log_probs.device)]
            if any(bare):
                unspaced = torch.tensor(bare, device=log_probs.device)
                by_word[unspaced] = log_probs[unspaced][:, known.bare_ids.to(log_probs.device)]
            best = by_word.topk(min(N_GUESSES, len(known.words))).indices.cpu().numpy()
            for (index, gap), scores, columns in zip(gaps, by_word.cpu().numpy(), best, strict=True):
                guesses = dict(zip([known.words[c] for c in columns.tolist()], scores[columns].tolist(), strict=True))
                for word in clozes[index].wanted[gap]:
                    column = known.columns.get(word.lower() if weights.is_uncased else word)
                    if column is not None:
                        guesses[word] = float(scores[column])
                results[index].append(guesses)
        return results

    infer = guess

    def start_training(self, texts: Iterable[str]) -> None:
        self._upper_layers.weights()

    def learn(self, exercises: Sequence[Exercise], dropout: float) -> float:
        return fine_tuning.learn(self._upper_layers.weights(), exercises, dropout)

    def finish_update(self, optimizer: Optimizer) -> None:
        self._upper_layers.step(optimizer)

    def assess(self, exercises: Sequence[Exercise]) -> list[Mark]:
        return fine_tuning.assess(self.weights, exercises)
