"""W2V-STEM: the RE takes the place of the word most like it, and each word w like that OE becomes w - OE + RE."""

from collections.abc import Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from ...core.candidates import Candidate, Request
from .lines import Line, Run, commonest_kinds, runs_of
from .stem_method import UNSUPPORTED, Method, exchanged, substitute


class VectorRecipe(NamedTuple):
    word2vec: dict[str, int]
    # What joins two words in each pass of phrasing. With one mark for both, gensim loses the longer phrases.
    joiners: str
    first_threshold: float
    threshold_step: float


# The paper's numbers.
RECIPES = {
    "unigram": VectorRecipe({"sg": 1, "vector_size": 50, "window": 3, "min_count": 0}, "", 0.1, 0.05),
    "fourgram": VectorRecipe({"sg": 0, "vector_size": 10, "window": 1, "min_count": 0}, "_+", 0.3, 0.01),
}
# The paper gives none for phrasing. These are lenient, so that more phrases are known, at the cost of chance pairs.
PHRASING = {"min_count": 1, "threshold": 1.0}
# A small corpus gets more epochs, up to as many lines as gensim's five make of the paper's 75,000: time against noise.
LINES_SEEN, MIN_EPOCHS, MAX_EPOCHS = 375_000, 5, 50


class Word2VecStem(Method):
    library = "gensim"

    def learn(self, lines: Sequence[Line], seed: int) -> dict[str, Any]:
        return {name: _train(recipe, lines, seed) for name, recipe in RECIPES.items()}

    def prepare(self, learnt: dict[str, Any]) -> None:
        from gensim.models import KeyedVectors

        self._models = {}
        for name, saved in learnt.items():
            vectors = KeyedVectors(saved["vectors"].shape[1])
            vectors.add_vectors(list(saved["kinds"]), saved["vectors"])
            self._models[name] = vectors, saved["kinds"], _phrasers(RECIPES[name], saved["phrases"])

    def exchange(self, request: Request) -> Candidate:
        entity, text = request.goal.lower(), request.text
        name = "fourgram" if " " in entity else "unigram"
        vectors, kinds, phrasers = self._models[name]
        if entity not in kinds:
            return UNSUPPORTED
        units = _units(runs_of(text), phrasers)
        known = [unit for unit in units if _spelt(unit) in kinds]
        # As in SMERTI itself, any word will do where none is of the entity's kind.
        candidates = [unit for unit in known if _kind(unit) == kinds[entity]] or known
        if not candidates:
            return exchanged([])
        original = max(map(_spelt, candidates), key=lambda words: vectors.similarity(words, entity))
        edits = [substitute(text, unit, request.goal, "entity") for unit in known if _spelt(unit) == original]

        limit = round(request.settings.mask_rate * sum(len(unit) for unit in units if _spelt(unit) != original))
        related = [(unit, vectors.similarity(_spelt(unit), original)) for unit in known if _spelt(unit) != original]
        for step in count():
            threshold = RECIPES[name].first_threshold + step * RECIPES[name].threshold_step
            related = [(unit, cosine) for unit, cosine in related if cosine > threshold]
            if sum(len(unit) for unit, _ in related) <= limit:
                break
        analogies = {
            words: vectors.most_similar(positive=[words, entity], negative=[original], topn=1)
            for words in {_spelt(unit) for unit, _ in related}
        }
        edits += [substitute(text, unit, new, "fill") for unit, _ in related for new, _ in analogies[_spelt(unit)]]
        return exchanged(edits)


def _train(recipe: VectorRecipe, lines: Sequence[Line], seed: int) -> dict[str, Any]:
    from gensim.models import Phrases, Word2Vec

    runs = [[word.lower for word in run] for line in lines for run in line]
    phrases = []
    for joiner in recipe.joiners:
        phraser = Phrases(runs, delimiter=joiner, **PHRASING).freeze()
        runs = [phraser[run] for run in runs]
        phrases.append(phraser.phrasegrams)
    phrasers = _phrasers(recipe, phrases)
    units = [_units(line, phrasers) for line in lines]
    epochs = min(MAX_EPOCHS, max(MIN_EPOCHS, LINES_SEEN // len(lines)))
    # More than one worker would make the vectors depend on timing.
    model = Word2Vec(
        [list(map(_spelt, line)) for line in units], epochs=epochs, workers=1, seed=seed, **recipe.word2vec
    )
    kinds = commonest_kinds((_spelt(unit), _kind(unit)) for line in units for unit in line)
    return {"kinds": kinds, "vectors": model.wv[list(kinds)], "phrases": phrases}


def _phrasers(recipe: VectorRecipe, phrases: Sequence[dict[str, float]]) -> list[Any]:
    from gensim.models import Phrases

    phrasers = [Phrases(delimiter=joiner, **PHRASING).freeze() for joiner in recipe.joiners]
    for phraser, scores in zip(phrasers, phrases, strict=True):
        phraser.phrasegrams = scores
    return phrasers


def _units(line: Line, phrasers: Sequence[Any]) -> list[Run]:
    """The words of a line, with those that form a phrase together."""
    units: list[Run] = []
    for run in line:
        joined = [word.lower for word in run]
        for phraser in phrasers:
            joined = phraser[joined]
        words = iter(run)
        units += [list(islice(words, 1 + sum(unit.count(p.delimiter) for p in phrasers))) for unit in joined]
    return units


def _spelt(unit: Run) -> str:
    return " ".join(word.lower for word in unit)


def _kind(unit: Run) -> str:
    return "verb" if unit[0].kind == "verb" else unit[-1].kind
