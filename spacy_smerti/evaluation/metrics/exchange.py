"""SPA, SLOR, CSS and STES (Feng, Li and Hoey, 2019), and the guards against what they would reward by mistake."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy

from ...core.edits import Edit, Ranges
from ...core.errors import SmertiError
from ...english.words.lexicon import polarity
from ...english.words.measuring import unigram_probability
from ..judges import Judges
from ..texts import WORD, normalised

# The mean and deviation that raw SLOR is standardised with.
Scale = tuple[float, float]
# For the default judge on short reviews and headlines.
FIXED_SCALE: Scale = (0.89, 1.47)
MAX_DEVIATIONS = 3
# wordfreq has no punctuation, so a mark is given about the frequency of a full stop.
MARK_FREQUENCY = 0.04
# A fall in raw SLOR, in nats a word, that counts as garbling: missed damage against rare but good words.
GARBLED_DROP = 1.0
# A word this frequent is repeated in good text too.
COMMON_FREQUENCY = 1e-3

_MARK = re.compile(r"[.,!?;:]+")


class ExchangeLine(NamedTuple):
    text: str
    entity: str
    replaced: str
    edits: Sequence[Edit]


def spa(texts: Sequence[str], outputs: Sequence[str]) -> float:
    """The share of outputs with the VADER class of their text."""
    return fmean(map(_keeps_sentiment, *normalised(texts, outputs)))


def slor(outputs: Sequence[str], judges: Judges | None = None, scale: Scale = FIXED_SCALE) -> float:
    """Mean fluency from 0 to 1. `scale` is the mean and deviation to standardise each raw SLOR with."""
    (plain,) = normalised(outputs)
    return float(scaled_slor(_raw_slors(plain, judges or Judges(tone=None)), scale).mean())


def css(entities: Sequence[str], outputs: Sequence[str], judges: Judges | None = None) -> float:
    """The mean cosine of each output with its replacement entity."""
    plain_entities, plain_outputs = normalised(entities, outputs)
    return fmean(_cosines(plain_entities, plain_outputs, judges or Judges(tone=None)))


def stes(spa: Any, slor: Any, css: Any) -> Any:
    """The harmonic mean of the three, as numbers or arrays; 0 where one of them is not above 0."""
    with numpy.errstate(divide="ignore"):
        return 3 / (1 / numpy.maximum([spa, slor, css], 0.0)).sum(axis=0)


def scaled_slor(raw: Sequence[float], scale: Scale) -> numpy.ndarray:
    check_scale(scale)
    deviations = (numpy.asarray(raw) - scale[0]) / scale[1]
    return deviations.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS) / (2 * MAX_DEVIATIONS) + 0.5


def check_scale(scale: Sequence[float]) -> None:
    if len(scale) != 2 or not all(map(math.isfinite, scale)) or scale[1] <= 0:
        raise SmertiError(f"SLOR's scale is {scale}. Give a mean and a deviation above 0, such as {FIXED_SCALE}.")


def pooled_scale(raw: Sequence[float]) -> Scale:
    """The paper's scale: from the raw SLOR of every output of the systems compared."""
    return float(numpy.mean(raw)), float(numpy.std(raw)) or 1.0


def score_lines(lines: Sequence[ExchangeLine], judges: Judges) -> list[dict[str, float]]:
    """Every measure for each line. `slor` is raw, as its scale may depend on other systems."""
    texts, entities, outputs = normalised(*zip(*(line[:3] for line in lines), strict=True))
    fluency = _raw_slors(outputs, judges)
    before, after = [WORD.findall(text) for text in texts], [WORD.findall(output) for output in outputs]
    columns: dict[str, Any] = {
        "spa": map(_keeps_sentiment, texts, outputs),
        "slor": fluency,
        "css": _cosines(entities, outputs, judges),
        "has_entity": map(has_entity, entities, outputs),
        "garbled": numpy.subtract(_raw_slors(texts, judges), fluency) > GARBLED_DROP,
        "repeats": [_repeats(new) > _repeats(old) for old, new in zip(before, after, strict=True)],
        "achieved_rate": [achieved_rate(line.text, line.edits) for line in lines],
        "kept": map(_share_kept, before, after),
        "length": [len(new) / max(1, len(old)) for old, new in zip(before, after, strict=True)],
    }
    if "tone" in judges.names:
        columns["tone"] = numpy.equal(judges.judge("tone", texts), judges.judge("tone", outputs))
    return [dict(zip(columns, map(float, line), strict=True)) for line in zip(*columns.values(), strict=True)]


def has_entity(entity: str, output: str) -> bool:
    """Each word of the entity is there, but for up to two letters that inflection may have changed."""
    return all(word[: max(3, len(word) - 2)] in output.lower() for word in WORD.findall(entity.lower()))


def achieved_rate(text: str, edits: Sequence[Edit]) -> float:
    """The share of the words that were rewritten, of those that the entity didn't replace."""
    entities, fills = (Ranges(edit[:2] for edit in edits if edit.kind == kind) for kind in ("entity", "fill"))
    others = [word.span() for word in WORD.finditer(text) if not entities.overlaps(*word.span())]
    return sum(fills.overlaps(*word) for word in others) / max(1, len(others))


def _keeps_sentiment(text: str, output: str) -> bool:
    return polarity(text) == polarity(output)


def _raw_slors(texts: Sequence[str], judges: Judges) -> list[float]:
    slors = []
    for text, in_context in zip(texts, judges.judge("fluency", texts), strict=True):
        frequencies = [
            *map(unigram_probability, WORD.findall(text)),
            *[MARK_FREQUENCY] * len(_MARK.findall(text)),
        ]
        slors.append((in_context - sum(map(math.log, frequencies))) / max(1, len(frequencies)))
    return slors


def _cosines(entities: Sequence[str], outputs: Sequence[str], judges: Judges) -> list[float]:
    vectors = zip(judges.judge("content", entities), judges.judge("content", outputs), strict=True)
    return [float(entity @ output) for entity, output in vectors]


def _repeats(words: Sequence[str]) -> int:
    uncommon = [word for word in words if unigram_probability(word) < COMMON_FREQUENCY]
    return len(uncommon) - len(set(uncommon))


def _share_kept(before: Sequence[str], after: Sequence[str]) -> float:
    return 1 - (Counter(before) - Counter(after)).total() / len(before) if before else 0.0
