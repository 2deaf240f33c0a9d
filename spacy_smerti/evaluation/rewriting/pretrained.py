"""What the metrics of rewriting ask of the pretrained judges, beyond their verdicts. Importing this loads PyTorch."""

from collections.abc import Sequence

from ...models.judges import ClassifierJudge, LanguageModelJudge


class NamingClassifier(ClassifierJudge):
    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self._weights.network.config.id2label.items())]


class CountingLanguageModel(LanguageModelJudge):
    def count_subwords(self, texts: Sequence[str]) -> list[int]:
        """As many as `log_probabilities` scores."""
        encoded = self._weights.tokenizer([f" {text}" for text in texts], add_special_tokens=False, verbose=False)
        return list(map(len, encoded["input_ids"]))
