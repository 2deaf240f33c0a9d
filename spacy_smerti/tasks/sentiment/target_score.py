"""The score of a rewrite of an attribute other than sentiment, for which nothing has been fitted."""

from collections.abc import Sequence

import numpy

from ...core.candidates import Candidate, Models, Request
from ...core.edits import edits_within, splice
from ...english.grammar.sentences import short_sentences
from ...english.grammar.text import Text
from ...english.words.strings import tidy


class TargetJudge:
    """The classifier's probability of the target in the worst of the sentences that changed."""

    needs = ("model",)

    def score(
        self, requests: Sequence[Request[Text]], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        model = models["model"]
        return [
            [
                round(float(numpy.exp(model.classify(_changed(request.text, each))[:, target].min(initial=0.0))), 3)
                for each in group
            ]
            for request, group in zip(requests, candidates, strict=True)
            for target in [list(model.labels).index(request.goal)]
        ]


def _changed(text: Text, candidate: Candidate) -> list[str]:
    sentences = [(sentence.start_char, sentence.end_char) for sentence in short_sentences(text)]
    return [
        tidy(splice(text.string, edits, min(start, edits[0].start), max(end, edits[-1].end)))
        for (start, end), edits in zip(sentences, edits_within(sentences, candidate.edits), strict=True)
        if edits
    ]
