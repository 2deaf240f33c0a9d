"""Ratings and emoticons follow the new sentiment by rule, whichever engine wrote the words."""

from collections.abc import Sequence

from ...core.candidates import Candidate, Request
from ...core.edits import Edit, Ranges, splice
from ...english.grammar.ratings import Rating, find_ratings
from ...english.grammar.text import Text
from ...models.attributes.mask_and_fill import MaskAndFill
from ...models.attributes.protocol import AttributeModel


def polarity_of(request: Request[Text], model: AttributeModel) -> int:
    """1 if the target is praise, -1 if it is blame, and 0 if it is no sentiment."""
    return model.markers.polarity(model.labels.index(request.goal)) if isinstance(model, MaskAndFill) else 0


def contrary_ratings(request: Request[Text], model: AttributeModel, edits: Sequence[Edit] = ()) -> list[Rating]:
    """Those that go against the target, and may change, in the text with these edits. No rule knows an aspect's."""
    polarity = 0 if request.settings.aspect_words else polarity_of(request, model)
    string, fixed = splice(request.text.string, edits), request.text.fixed.after(edits)
    ratings = (rating for rating in find_ratings(string) if rating.polarity * polarity < 0)
    return [rating for rating in ratings if not fixed.overlaps(rating.start, rating.end)]


def rerated(request: Request[Text], model: AttributeModel, candidate: Candidate) -> Candidate:
    """With the mirror image of each contrary rating that it has left alone."""
    if candidate.status != "ok":
        return candidate
    edited = Ranges(edit[:2] for edit in candidate.edits)
    left = [rating for rating in contrary_ratings(request, model) if not edited.overlaps(rating.start, rating.end)]
    return candidate._replace(edits=sorted([*candidate.edits, *(edit for rating in left for edit in rating.mirrored)]))
