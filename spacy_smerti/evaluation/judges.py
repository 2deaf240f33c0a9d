"""The models that score a text, loaded on first use. Each judges a text once, however many systems wrote it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from ..core.errors import SmertiError
from ..english.words.measuring import space_tokens
from ..files.formats import format_from_name
from ..files.rows import parse_label
from ..training.labels import read_labelled
from .saving import digest

FLUENCY = "openai-community/gpt2"
CONTENT = "sentence-transformers/all-mpnet-base-v2"
TONE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
# A word or pair in fewer texts is no feature: memory against rare cues.
MIN_TEXTS = 2
# Weak regularisation, as a few strong words decide a short text's label.
INVERSE_REGULARISATION = 10
MAX_ITERATIONS = 500


class AttributeJudge:
    """Tells a text's label. `source` is a file of labelled texts, on which TF-IDF and logistic regression are fitted,
    or the hub name or folder of a Hugging Face classifier.
    """

    labels: list[str]

    def __init__(self, source: str | Path, *, label_field: str | None = None) -> None:
        self.name = str(source)
        self._examples: list[tuple[str, str]] = []
        if _is_corpus(Path(source)):
            records = read_labelled(Path(source), label_field=label_field)
            self._examples = [(record.text, cast(str, record.label)) for record in records if not record.problem]
            self.labels = sorted({label for _, label in self._examples})
        else:
            from ..models.judges import ClassifierJudge

            self._pretrained = ClassifierJudge(self.name)
            self.labels = [parse_label(label) or "" for label in self._pretrained.labels]
        if len(self.labels) < 2:
            raise SmertiError(
                f"The judge {self.name} has the labels {self.labels}, and needs two or more. "
                "Give texts of each label, or name the field that holds them."
            )

    def describe(self) -> str:
        """Changes whenever the verdicts may."""
        return digest(self._examples) if self._examples else self.name

    def check_targets(self, targets: Sequence[str]) -> None:
        for target in dict.fromkeys(targets):
            if parse_label(target) not in self.labels:
                raise SmertiError(
                    f"The judge {self.name} knows no label {target!r}, only: {', '.join(self.labels)}. "
                    "Correct the target, or choose a judge of that attribute."
                )

    def load(self) -> None:
        """Fit the judge now, and not at first use."""
        if self._examples:
            _ = self._fitted

    def classify(self, texts: Sequence[str]) -> list[str]:
        if self._examples:
            return self._fitted.predict(list(map(space_tokens, texts))).tolist()
        return [self.labels[index] for index in self._pretrained.classes(texts)]

    @cached_property
    def _fitted(self) -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import Pipeline

        features = TfidfVectorizer(analyzer="word", token_pattern=r"\S+", ngram_range=(1, 2), min_df=MIN_TEXTS)
        regression = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=MAX_ITERATIONS)
        texts, labels = zip(*self._examples, strict=True)
        try:
            return Pipeline([("features", features), ("regression", regression)]).fit(map(space_tokens, texts), labels)
        except ValueError as error:
            raise SmertiError(f"No word is in two texts of {self.name}, so it makes no judge. Give more.") from error


def _is_corpus(source: Path) -> bool:
    if source.exists():
        return not (source / "config.json").is_file()
    # A file that is missing should be reported as one.
    return format_from_name(source.name) is not None


class Judges:
    """Hub names or folders: a left-to-right language model, a sentence encoder and a sentiment classifier. `None`
    leaves one out. Only rewrites need `attribute`.
    """

    def __init__(
        self,
        *,
        fluency: str | None = FLUENCY,
        content: str | None = CONTENT,
        tone: str | None = TONE,
        attribute: AttributeJudge | None = None,
    ) -> None:
        named = {"attribute": attribute and attribute.name, "fluency": fluency, "content": content, "tone": tone}
        self.names = {role: name for role, name in named.items() if name}
        self._attribute = attribute
        self._verdicts: dict[str, dict[str, Any]] = defaultdict(dict)

    def describe(self) -> Any:
        """Plain data that changes whenever the verdicts may."""
        return [self._attribute.describe(), self.names.get("fluency")] if self._attribute else self.names

    def load(self) -> None:
        """Load the models now, so that a wrong name is found before any work is done."""
        _ = self._models

    def judge(self, role: str, texts: Sequence[str]) -> list[Any]:
        """For each text, its log probability, its number of subwords, its unit vector or its class."""
        verdicts = self._verdicts[role]
        if new := [text for text in dict.fromkeys(texts) if text not in verdicts]:
            verdicts.update(zip(new, self._models[role](new), strict=True))
        return [verdicts[text] for text in texts]

    @cached_property
    def _models(self) -> dict[str, Callable[[list[str]], Any]]:
        from ..models.encoder import SentenceEncoder
        from ..models.judges import ClassifierJudge, LanguageModelJudge

        models: dict[str, Callable[[list[str]], Any]] = {}
        if "content" in self.names:
            encoder = SentenceEncoder(self.names["content"])
            encoder.load()
            models["content"] = encoder.predict
        if "fluency" in self.names:
            fluency = LanguageModelJudge(self.names["fluency"])
            models |= {"fluency": fluency.log_probabilities, "subwords": fluency.count_subwords}
        if self._attribute:
            self._attribute.load()
            models["attribute"] = self._attribute.classify
        if "tone" in self.names:
            models["tone"] = ClassifierJudge(self.names["tone"]).classes
        return models
