"""The models that score a text, loaded on first use. Each judges a text once, however many systems wrote it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

FLUENCY = "openai-community/gpt2"
CONTENT = "sentence-transformers/all-mpnet-base-v2"
TONE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


class Judges:
    """Hub names or folders: a left-to-right language model, a sentence encoder, and a sentiment classifier or none."""

    def __init__(self, *, fluency: str = FLUENCY, content: str = CONTENT, tone: str | None = TONE) -> None:
        self.names = {"fluency": fluency, "content": content, **({"tone": tone} if tone else {})}
        self._verdicts: dict[str, dict[str, Any]] = {role: {} for role in self.names}

    def load(self) -> None:
        """Load the models now, so that a wrong name is found before any work is done."""
        _ = self._models

    def judge(self, role: str, texts: Sequence[str]) -> list[Any]:
        """For each text, its log probability, its unit vector or its class."""
        verdicts = self._verdicts[role]
        if new := [text for text in dict.fromkeys(texts) if text not in verdicts]:
            verdicts.update(zip(new, self._models[role](new), strict=True))
        return [verdicts[text] for text in texts]

    @cached_property
    def _models(self) -> dict[str, Callable[[list[str]], Any]]:
        from ..models.encoder import SentenceEncoder
        from ..models.judges import ClassifierJudge, LanguageModelJudge

        encoder = SentenceEncoder(self.names["content"])
        encoder.load()
        models: dict[str, Callable[[list[str]], Any]] = {"content": encoder.predict}
        models["fluency"] = LanguageModelJudge(self.names["fluency"]).log_probabilities
        if "tone" in self.names:
            models["tone"] = ClassifierJudge(self.names["tone"]).classes
        return models
