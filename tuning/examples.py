"""From labelled cases to the features that the two fitted models of `fast` see, made by the product's own code."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.util import minibatch

from spacy_smerti.core.candidates import Request
from spacy_smerti.core.edits import splice
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.english.words.measuring import is_repairable, stem
from spacy_smerti.models.space import space_of
from spacy_smerti.tasks.exchange.fast.closest_slot import ranked_choices, swapped
from spacy_smerti.tasks.exchange.fast.related_words import find_suspects
from spacy_smerti.tasks.passages import passages

HERE = Path(__file__).parent


def read(name: str) -> list[dict]:
    return [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]


def stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"\w+", text.lower()) if not is_repairable(word)}


class Examples:
    """Each method yields groups: the options of one decision, as pairs of features and whether the option is right."""

    def __init__(self, cases: list[dict]) -> None:
        self.nlp = spacy.load("en_core_web_sm")
        pipe = self.nlp.create_pipe("smerti")
        self.models = pipe.plan(pipe.settings).models
        self.cases = [case for case in cases if case["kind"] != "no_fit"]

    def requests(self, cases: list[dict], **settings) -> list[Request]:
        texts = read_texts(list(self.nlp.pipe(case["text"] for case in cases)), None, self.nlp.pipe)
        return [Request(text, Settings(**settings), case["entity"]) for text, case in zip(texts, cases, strict=True)]

    def _choices(self) -> Iterator[list[tuple]]:
        """Batches of each case with its request, its ranked choices and those of them that are right."""
        for cases in minibatch(self.cases, 8):
            requests = self.requests(cases)
            groups = ranked_choices(requests, self.models)
            yield [
                (case, request, group, [choice for choice in group if _is_right(case, request, choice)])
                for case, request, group in zip(cases, requests, groups, strict=True)
            ]

    def _swapped(self) -> Iterator[list[tuple[dict, Request]]]:
        for batch in self._choices():
            yield [(case, r._replace(so_far=swapped(r, right[0]))) for case, r, _, right in batch if right]

    def slots(self) -> Iterator[list]:
        for batch in self._choices():
            yield from ([(choice.features, choice in right) for choice in group] for *_, group, right in batch)

    def words(self) -> Iterator[list]:
        for batch in self._swapped():
            parts = [(case, passage) for case, request in batch for passage in passages(request, request.so_far)]
            groups = find_suspects([passage for _, passage in parts], space_of(self.models["encoder"]))
            for (case, _), group in zip(parts, groups, strict=True):
                judged = (s for s in group if s.token.text not in " ".join(case["free"]).split())
                yield [(s.features, s.token.text in " ".join(case["stale"]).split()) for s in judged]


def _is_right(case: dict, request: Request, choice) -> bool:
    if choice.slot.keeps_noun or not stems(choice.slot.span.text) & stems(case["old"]):
        return False
    lost = stems(case["text"]) - stems(splice(case["text"], swapped(request, choice).edits))
    return lost == stems(case["old"]) - stems(case["entity"]) or stems(choice.slot.span.text) == stems(case["old"])
