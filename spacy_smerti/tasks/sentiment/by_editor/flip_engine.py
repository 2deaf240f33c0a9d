"""The editor reads a passage whole, and then rewords its sentences in turn, or copies them."""

import math
from collections.abc import Sequence
from itertools import accumulate

from ....core.candidates import Candidate, Models, Request
from ....core.edits import Edit
from ....english.grammar.seams import mend_seams
from ....english.grammar.text import Text
from ....models.editor import Blank, Judgement
from ...chat.changes import kept_edits
from ...fitted import weigh
from ...passages import in_batches
from ...pieces import END
from ..rerating import contrary_ratings
from .reviews import SENTENCE_END, EditedSentence, Review, editor_of, reviews_of
from .wordings import Finding, Readers, Wording

# A passage is reworded from this chance that it has an opinion to flip. Real opinions get more, and plain facts
# up to about this, since the editor learnt mostly from texts that had one.
DUE = 0.9
# From this chance that the editor would copy a sentence it is copied, and so is the start of one.
COPIED, START_COPIED = 0.75, 0.9
# The search goes on this far behind the best wording, in nats, and to this merit.
MARGIN, LEAST = 4.0, -60.0
N_FINALISTS = 4
# The beams of a batch have to fit in what the causal LM remembers.
BATCH_TOKENS = 600


class FlipEngine:
    def __init__(self, readers: Readers) -> None:
        self.readers, self.needs = readers, ("model", *dict.fromkeys(readers))

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        mirrored = [[e for rating in contrary_ratings(r, models["model"]) for e in rating.mirrored] for r in requests]
        groups = [
            [_Flipping(review, own) for review in reviews_of(request, models)]
            for request, own in zip(requests, mirrored, strict=True)
        ]
        for batch in in_batches([each for group in groups for each in group], _length, BATCH_TOKENS):
            self._flip(batch, models)
        return [[_candidate(*pair)] for pair in zip(groups, mirrored, strict=True)]

    def _flip(self, batch: Sequence["_Flipping"], models: Models) -> None:
        editor = editor_of(models[self.readers.editor])
        for each, finding in zip(batch, self.readers.findings([each.review for each in batch], models), strict=True):
            each.finding = finding
        while batch := [each for each in batch if each.is_due]:
            copies = [each.wording() for each in batch]
            blanks = list(map(_blank, copies, self.readers.judgements(copies, models)))
            written = iter(editor.write([blank for blank in blanks if blank]))
            options = [
                each.options(blank, next(written)) if blank else [copy]
                for each, copy, blank in zip(batch, copies, blanks, strict=True)
            ]
            for each, best in zip(batch, self._best(options, models), strict=True):
                each.done.append(best.sentence)

    def _best(self, options: Sequence[Sequence[Wording]], models: Models) -> list[Wording]:
        described = iter(self.readers.describe([each for own in options if own[1:] for each in own], models))
        return [max(own, key=lambda _: weigh("wording", next(described))) if own[1:] else own[0] for own in options]


class _Flipping:
    """A passage, and those of its sentences that are done."""

    def __init__(self, review: Review, mirrored: Sequence[Edit]) -> None:
        self.review, self._mirrored = review, mirrored
        self.done: list[EditedSentence] = []
        self.finding = Finding(0.0, 0.0, 1.0)

    @property
    def is_due(self) -> bool:
        return self.finding.to_flip >= DUE and len(self.done) < len(self.review.sentences)

    def wording(self, edits: Sequence[Edit] = ()) -> Wording:
        """Of the next sentence."""
        sentence = self.review.sentences[len(self.done)]
        return Wording(
            self.review, tuple(self.done), sentence._replace(edits=sorted([*edits, *sentence.among(self._mirrored)]))
        )

    def options(self, blank: Blank, written: dict[str, float]) -> list[Wording]:
        """The copy, and the likeliest wordings as far as the guard allows them."""
        sentence, n_before = self.wording().sentence, len(self.review.response(self.done).pieces)
        start, closing = "".join(blank.response.pieces[n_before:]), "".join(sentence.closing)
        versions = (kept_edits(sentence.span, start + words + closing, self.review.guard) for words in written)
        distinct = dict.fromkeys([(), *(tuple(mend_seams(sentence.text, edits)) for edits in versions)])
        return [self.wording(edits) for edits in distinct][: 1 + N_FINALISTS]


def _length(flipping: _Flipping) -> int:
    return sum(len(sentence.span) for sentence in flipping.review.sentences)


def _blank(copy: Wording, judgements: Sequence[Judgement]) -> Blank | None:
    """From the first piece that the editor may not copy to the sentence's last word."""
    shown, closing = copy.sentence.shown, copy.sentence.closing
    chances = [math.exp(total) for total in accumulate(each.log_prob for each in judgements)]
    if chances[-1] >= COPIED:
        return None
    words = shown[: len(shown) - len(closing)]
    n_copied = min(len(words), sum(chance >= START_COPIED for chance in chances))
    draft = "".join(words[n_copied:])
    n_ends = len(SENTENCE_END.findall(draft))
    return Blank(
        copy.review.response(copy.before, *words[:n_copied]),
        following=[*closing, END][0],
        may_begin=lambda written: END not in written and len(SENTENCE_END.findall(written)) <= n_ends,
        may_be=lambda written: len(SENTENCE_END.findall(written)) == n_ends and bool(n_copied or written.strip()),
        least=LEAST,
        margin=MARGIN,
        draft=draft,
    )


def _candidate(parts: Sequence[_Flipping], mirrored: Sequence[Edit]) -> Candidate:
    if edits := sorted({*mirrored, *(edit for part in parts for sentence in part.done for edit in sentence.edits)}):
        return Candidate(edits)
    likeliest = {max(Finding._fields, key=part.finding._asdict().__getitem__) for part in parts}
    has_target = likeliest - {"none"} == {"same"}
    return Candidate(status="already_target" if has_target else "not_turned")
