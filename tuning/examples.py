"""From labelled cases to the features that each fitted model sees, made by the product's own code."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.util import minibatch

from spacy_smerti.core.candidates import Candidate, Request
from spacy_smerti.core.edits import Edit, splice
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.english.words.measuring import is_repairable, stem
from spacy_smerti.models.space import space_of
from spacy_smerti.tasks.exchange.cascade.choosing import guess_choices, read_choices, shortlist
from spacy_smerti.tasks.exchange.cascade.filling import threads_of
from spacy_smerti.tasks.exchange.cascade.keeping import describe_results
from spacy_smerti.tasks.exchange.cascade.masking import StaleWords
from spacy_smerti.tasks.exchange.cascade.places import describe_places
from spacy_smerti.tasks.exchange.cascade.reading import described_proposals, read_finalists
from spacy_smerti.tasks.exchange.draft import Draft, Fill
from spacy_smerti.tasks.exchange.fast.slot_ranking import ranked_choices, swapped
from spacy_smerti.tasks.exchange.fast.staleness import find_suspects, read_suspects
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

    def read_slots(self) -> Iterator[list]:
        for batch in self._choices():
            contests = [(r, leading, right) for _, r, group, right in batch if len(leading := shortlist(group)) > 1]
            for describe in (guess_choices, read_choices):
                describe([contest[:2] for contest in contests], self.models)
            yield from ([(choice.features, choice in right) for choice in group] for _, group, right in contests)

    def words(self) -> Iterator[list]:
        for batch in self._swapped():
            parts = [(case, passage) for case, request in batch for passage in passages(request, request.so_far)]
            groups = find_suspects([passage for _, passage in parts], space_of(self.models["encoder"]))
            read_suspects([suspect for group in groups for suspect in group], self.models["judge"], in_doubt=0)
            for (case, _), group in zip(parts, groups, strict=True):
                judged = (s for s in group if s.token.text not in " ".join(case["free"]).split())
                yield [(s.features, s.token.text in " ".join(case["stale"]).split()) for s in judged]

    def gaps(self) -> Iterator[dict[str, list]]:
        """For each gap, a group for each of the three models that fill it. Later gaps see the right fills."""
        for batch in self._swapped():
            masked = StaleWords().propose([request for _, request in batch], self.models)
            threads = [
                (case, thread)
                for (case, request), (found,) in zip(batch, masked, strict=True)
                for thread in threads_of(Draft(request._replace(so_far=found)))
            ]
            for turn in range(max((len(thread.gaps) for _, thread in threads), default=0)):
                due = [(c, t, t.gaps[turn]) for c, t in threads if turn < len(t.gaps) and stems(t.gaps[turn].old)]
                places = [thread.place(gap) for _, thread, gap in due]
                groups = described_proposals(places, self.models)
                contests = read_finalists(places, groups, self.models)
                for (case, thread, gap), group, contest in zip(due, groups, contests, strict=True):
                    is_stale = not _suits(case, gap.old, gap.old)
                    if stems(gap.old).isdisjoint(stems(" ".join(case["free"]))):
                        yield {
                            "proposal": [(p.features, _suits(case, gap.old, p.words)) for p in group[1:]],
                            "fill": [(p.features, _suits(case, gap.old, p.words)) for p in contest.new],
                            # Where the word is stale and its fill is wrong, neither choice is right.
                            "change": [
                                (contest.change_features(best), is_stale)
                                for best in contest.new[:1]
                                if not is_stale or _suits(case, gap.old, best.words)
                            ],
                        }
                    if is_stale and (right := [p.words for p in contest.new if _suits(case, gap.old, p.words)]):
                        thread.take(gap, Fill(right[0]))

    def outputs(self) -> Iterator[dict[str, list]]:
        """For each output, a group for each of the score's two factors."""
        for rows in minibatch(read("outputs.jsonl"), 8):
            swaps = list(zip(self.requests(rows), map(_candidate, rows), strict=True))
            places, results = describe_places(swaps, self.models), describe_results(swaps, self.models)
            for row, place, result in zip(rows, places, results, strict=True):
                yield {"place": [(place, row["has_place"])], "keep": [(result, row["keep"])] * row["has_place"]}


def _candidate(row: dict) -> Candidate:
    edits, mentions = [Edit(*edit) for edit in row["edits"]], [tuple(mention) for mention in row["mentions"]]
    return Candidate(edits, original=tuple(row["original"]), mentions=mentions)


def _is_right(case: dict, request: Request, choice) -> bool:
    if choice.slot.keeps_noun or not stems(choice.slot.span.text) & stems(case["old"]):
        return False
    lost = stems(case["text"]) - stems(splice(case["text"], swapped(request, choice).edits))
    return lost == stems(case["old"]) - stems(case["entity"]) or stems(choice.slot.span.text) == stems(case["old"])


def _suits(case: dict, old: str, new: str) -> bool:
    lost, gained = stems(old) - stems(new), stems(new) - stems(old)
    stale = {words: fills for words, fills in case["stale"].items() if stems(words) & stems(old)}
    if not stale:
        return not lost and not gained
    return lost == stems(" ".join(stale)) & stems(old) and any(gained & stems(" ".join(f)) for f in stale.values())
