"""From labelled reviews and clauses to the features that the rewriter's fitted models see."""

from collections.abc import Iterator

import spacy
from examples import read
from spacy.util import minibatch

from spacy_smerti.core.candidates import Request
from spacy_smerti.core.edits import Edit
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.tasks.sentiment.by_clause.clause_opinions import Remark, describe_opinions, remarks_of
from spacy_smerti.tasks.sentiment.by_clause.flips import Flip, describe_flips, read_flips


class ReviewExamples:
    """As `Examples`."""

    def __init__(self) -> None:
        self.nlp = spacy.load("en_core_web_sm")
        pipe = self.nlp.create_pipe("attribute_rewriter")
        self.models = pipe.plan(pipe.settings).models

    def remarks(self, review: dict) -> list[Remark]:
        (text,) = read_texts([self.nlp(review["text"])], None, self.nlp.pipe)
        return remarks_of(Request(text, Settings(), review["target"]), self.models)

    def opinions(self) -> Iterator[list]:
        for reviews in minibatch(read("reviews.jsonl"), 8):
            remarks, kinds = zip(*((r, kind_of(r, each)) for each in reviews for r in self.remarks(each)), strict=True)
            for kind, options in zip(kinds, describe_opinions(remarks, self.models), strict=True):
                yield [(features, index == kind) for index, features in enumerate(options)]

    def flips(self) -> Iterator[list]:
        for clauses in minibatch(read("flips.jsonl"), 8):
            groups = [[self._flip(clause, new) for new in clause["keep"] + clause["reject"]] for clause in clauses]
            flips = [flip for group in groups for flip in group]
            described = iter(read_flips(flips, describe_flips(flips, self.models), self.models))
            for clause, group in zip(clauses, groups, strict=True):
                yield [(next(described), index < len(clause["keep"])) for index in range(len(group))]

    def _flip(self, clause: dict, new: str) -> Flip:
        remark = self.remarks(clause)[0]
        start, end = len(clause["subject"]), len(clause["text"])
        whole = remark.clause._replace(start=start, end=end, subject=clause["subject"])
        return Flip(remark._replace(clause=whole), [Edit(start, end, new[start:], "fill")])


def kind_of(remark: Remark, review: dict) -> int:
    """0 for the old opinion, 1 for the target's and 2 for none."""
    words = review["text"][remark.clause.start : remark.clause.end]
    if remark.rerated or any(words in part for part in review["agreeing"]):
        return 1
    return 2 if any(words in part for part in review["facts"]) else 0
