"""The rewriter of `fast`: it changes the words that mark a label, under a classifier's eye."""

from collections.abc import Sequence
from functools import partial

from ....core.candidates import Candidate, Models, Request
from ....models.attributes.mask_and_fill import MaskAndFill
from ...guards import Guard
from ..rerating import rerated
from ..whole_texts import PASSAGE, Part, flip_texts
from .search import search_sentences
from .sentence import Sentence
from .site_masking import is_marked

# The classifier's log odds at which it needs no marker to agree, and at which none can overrule it.
SURE_ALONE, BEYOND_DOUBT = 4.5, 7.0
# What a nat of marker score is worth against one of those.
MARKER_WEIGHT = 1.5


class MarkerEngine:
    needs = ("model",)

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        model = models["model"]
        edit, is_other = partial(search_sentences, model), partial(_is_plainly_other, model)
        guarded = [request._replace(text=Guard(request.text, frees_counts=True).text) for request in requests]
        found = flip_texts(model, guarded, edit, is_other, partial(_is_doubtful, model))
        return [[rerated(request, model, best)] for request, (best,) in zip(requests, found, strict=True)]


def _is_plainly_other(model: MaskAndFill, part: Part) -> bool:
    scores = model.markers.toward(part.target, part.source)
    return part.odds < -BEYOND_DOUBT or is_marked(Sentence(part.text, part.span, scores))


def _is_doubtful(model: MaskAndFill, whole: Part) -> bool:
    """The markers get a say where the classifier is in doubt, as its mistakes would otherwise be final."""
    if len(whole.text.string) > PASSAGE:
        return False
    score = model.markers.toward(whole.target, whole.source).total(whole.text.string)
    return whole.odds < BEYOND_DOUBT and score <= 0 and whole.odds + MARKER_WEIGHT * score < SURE_ALONE
