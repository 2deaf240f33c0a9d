"""The judges of a rewrite: a classifier that no system uses, and a language model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from ...core.errors import SmertiError
from ...files.formats import format_from_name
from ...files.rows import parse_label
from ...training.labels import read_labelled
from ..judges import FLUENCY
from ..metrics import tokenise
from ..saving import digest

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
            from .pretrained import NamingClassifier

            self._pretrained = NamingClassifier(self.name)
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
            return self._fitted.predict(list(map(tokenise, texts))).tolist()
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
            return Pipeline([("features", features), ("regression", regression)]).fit(map(tokenise, texts), labels)
        except ValueError as error:
            raise SmertiError(f"No word is in two texts of {self.name}, so it makes no judge. Give more.") from error


def _is_corpus(source: Path) -> bool:
    if source.exists():
        return not (source / "config.json").is_file()
    # A file that is missing should be reported as one.
    return format_from_name(source.name) is not None


class FluencyJudge:
    """A left-to-right language model, loaded on first use. It judges a text once, however many systems wrote it."""

    def __init__(self, name: str = FLUENCY) -> None:
        self.name = name
        self._verdicts: dict[str, tuple[float, int]] = {}

    def load(self) -> None:
        _ = self._model

    def judge(self, texts: Sequence[str]) -> list[tuple[float, int]]:
        """For each text, its log probability and the number of its subwords."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._verdicts]:
            verdicts = zip(self._model.log_probabilities(new), self._model.count_subwords(new), strict=True)
            self._verdicts.update(zip(new, verdicts, strict=True))
        return [self._verdicts[text] for text in texts]

    @cached_property
    def _model(self) -> Any:
        from .pretrained import CountingLanguageModel

        return CountingLanguageModel(self.name)


class RewriteJudges:
    def __init__(self, attribute: AttributeJudge, fluency: FluencyJudge) -> None:
        self.attribute = attribute
        self.fluency = fluency
        self.names = {"attribute": attribute.name, "fluency": fluency.name}

    def load(self) -> None:
        self.fluency.load()
        self.attribute.load()
