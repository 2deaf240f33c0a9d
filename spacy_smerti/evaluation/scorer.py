"""The metrics as a spaCy scorer."""

from collections.abc import Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from spacy.training import Example

from ..core.extensions import get_exchange
from .judges import CONTENT, FLUENCY, TONE, Judges
from .metrics.exchange import FIXED_SCALE, ExchangeLine, check_scale, scaled_slor, score_lines, stes


def make_scorer(
    fluency: str = FLUENCY, content: str = CONTENT, tone: str | None = TONE, slor_scale: Sequence[float] = FIXED_SCALE
) -> Any:
    check_scale(slor_scale)
    return partial(_score, {"fluency": fluency, "content": content, "tone": tone}, tuple(slor_scale))


def _score(judges: dict[str, Any], scale: Any, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Scores the exchange on each predicted `Doc`. Texts with no entity are left out, as are unsupported ones."""
    exchanges = [get_exchange(example.predicted) for example in examples]
    asked = [exchange for exchange in exchanges if exchange and exchange.entity]
    taken = [exchange for exchange in asked if exchange.status != "unsupported"]
    counts: dict[str, float | None] = {"exchange_scored": len(taken), "exchange_unsupported": len(asked) - len(taken)}
    if not taken:
        return dict.fromkeys(f"exchange_{name}" for name in ("stes", "spa", "slor", "css")) | counts
    written = [ExchangeLine(each.doc.text, each.entity or "", each.text, each.edits) for each in taken]
    lines = score_lines(written, Judges(**judges))
    means = {name: fmean(line[name] for line in lines) for name in lines[0]}
    means["slor"] = float(scaled_slor([line["slor"] for line in lines], scale).mean())
    means = {"stes": float(stes(means["spa"], means["slor"], means["css"])), **means}
    return {**{f"exchange_{name}": mean for name, mean in means.items()}, **counts}
