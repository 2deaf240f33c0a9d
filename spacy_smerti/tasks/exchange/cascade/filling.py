"""Step three: fill the gaps from left to right. The judge ranks the proposals for each, the old words among them."""

from bisect import bisect_right
from collections.abc import Sequence

from ....core.candidates import Candidate, Models, Request
from ....core.tokens import span_at
from ....english.grammar.rewritable import PLAIN_PREPOSITIONS
from ....english.grammar.text import Text
from ....english.words.lexicon import look_up
from ....english.words.measuring import stem
from ...fitted import weigh
from ...passages import Passage, passages
from ..draft import Draft, Fill, Gap
from ..variants import fill_variants
from .prepositions import better_prepositions
from .proposing import Place
from .reading import Contest, described_proposals, read_finalists

# The first variant fills a gap where the log odds are above 0. For the others they may be this much lower.
VARIANT_ALLOWANCE = 1.0


class WrittenFills:
    needs = ("encoder", "model", "writer", "judge")

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return fill_variants(requests, lambda drafts: _fill(drafts, models))


class Thread:
    """The gaps of one passage, which are filled in turn so that each fill sees those before it."""

    def __init__(self, draft: Draft, passage: Passage) -> None:
        self.draft, self.passage = draft, passage
        self.gaps: list[Gap] = []

    def place(self, gap: Gap) -> Place:
        text, passage = self.passage.text, self.passage
        words = [*(token.lower_ for token in passage.span), *gap.spent, *passage.old.lower().split()]
        words += [word for other in self.gaps if other.fill for word in other.fill.words.lower().split()]
        # Another part of speech may echo the entity, as in "the drill drills", but its own would be mere stuffing.
        if any(text.kind(mention.root) == text.kind(gap.head) for mention in passage.mentions):
            words.append(passage.new.lower())
        barred = frozenset(lemma for word in words for lemma in (*look_up(word).lemmas, stem(word)))
        return Place(passage, span_at(text.doc, (gap.start, gap.end)), barred)

    def take(self, gap: Gap, fill: Fill) -> None:
        self.passage = self.place(gap).filled(fill.words)
        gap.fill = fill


def threads_of(draft: Draft) -> list[Thread]:
    request = draft.request
    threads = [Thread(draft, passage) for passage in passages(request, request.so_far._replace(edits=draft.base))]
    for gap in draft.leaders:
        index = bisect_right(threads, gap.start, key=lambda thread: thread.passage.span.start_char) - 1
        if index >= 0 and threads[index].passage.holds((gap.start, gap.end)):
            threads[index].gaps.append(gap)
    return threads


def _fill(drafts: Sequence[Draft], models: Models) -> None:
    threads = [thread for draft in drafts for thread in threads_of(draft)]
    for turn in range(max((len(thread.gaps) for thread in threads), default=0)):
        due = [(thread, thread.gaps[turn]) for thread in threads if turn < len(thread.gaps)]
        small = [(t, gap) for t, gap in due if gap.old.lower() in PLAIN_PREPOSITIONS]
        better = better_prepositions([(thread.passage, gap.head) for thread, gap in small], models["judge"])
        for (thread, gap), word in zip(small, better, strict=True):
            if word:
                thread.take(gap, Fill(word))
        others = [pair for pair in due if pair not in small]
        places = [thread.place(gap) for thread, gap in others]
        contests = read_finalists(places, described_proposals(places, models), models)
        for (thread, gap), contest in zip(others, contests, strict=True):
            if fill := _best(contest, thread.draft):
                thread.take(gap, fill)


def _best(contest: Contest, draft: Draft) -> Fill | None:
    fills = [Fill(proposal.words, weigh("change", contest.change_features(proposal))) for proposal in contest.new]
    if draft.noise is None:
        return next((fill for fill in fills if fill.gain > 0), None)
    drawn = [(fill.gain + draft.noise.gumbel(), fill) for fill in fills if fill.gain > -VARIANT_ALLOWANCE]
    return max(drawn)[1] if drawn else None
