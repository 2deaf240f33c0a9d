"""`smerti augment` as an augmenter for `spacy train`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..jobs.entity_pool import make_pool
from ..jobs.versions import Versions, labelled_version, swapping_settings
from .augmenter import input_like
from .exchange_cache import shared_cache


def make_span_augmenter(
    corpus: Path,
    *,
    entities_file: Path | None = None,
    n_variants: int = 1,
    share: float = 1.0,
    min_score: float = 0.5,
    seed: int = 0,
    preset: str | None = None,
    pipeline: str = "en_core_web_sm",
) -> "SpanAugmenter":
    """Make `spacy-smerti.SpanAugmenter.v1`. It is shown one example at a time, so it is told where `corpus` is."""
    settings = swapping_settings(min_score, preset)
    pool = make_pool(corpus, entities_file, str(pipeline))
    return SpanAugmenter(Versions(pool, n_variants, share, seed), settings, str(pipeline))


@dataclass(frozen=True)
class SpanAugmenter:
    versions: Versions
    # For the pipeline's components.
    settings: dict[str, Any]
    pipeline: str

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        yield example
        gold = example.reference
        if orders := self.versions.orders(gold):
            for order, edits in zip(orders, shared_cache(self.pipeline).edits_for(orders, self.settings), strict=True):
                if edits and (new_gold := labelled_version(gold, order, edits)):
                    yield Example(input_like(example.predicted, new_gold, nlp), new_gold)
