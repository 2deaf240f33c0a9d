"""Step three: the editor writes the gaps from left to right, and copies all else."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit
from ...english.grammar.rewritable import with_fills
from ...english.grammar.text import Text
from ...english.words.articles import indefinite_article
from ...english.words.casing import apply_case
from ...english.words.lexicon import look_up
from ...english.words.measuring import stem
from ...models.causal_lm import CausalLM
from ...models.editor import Blank, Editor, merit
from ..clozes import make_cloze
from ..fitted import log_odds
from ..passages import Passage, in_batches, passages
from .constraints import may_replace
from .draft import Draft, Fill, Gap
from .fluency import plainly
from .reading import ReadPiece, editor_of, read_passages, response_of
from .variants import fill_variants

# A gap is rewritten from this chance that it is stale, if the judge is indifferent. A lower one spoils more texts
# than it mends. Further variants take any gap.
FILLED_FROM = 0.6
# No fill is written that has less merit than this, in nats, given that the old words go.
LEAST_FILL = -7.0
# The search goes on this far behind the best fill.
MARGIN = 3.0
N_GUESSES = N_FINALISTS = 4
# Between fills the judge counts as much as the editor. Between a fill and the old words, it counts this much.
JUDGE_WEIGHT = 0.25

_BEGINNING = re.compile(r"(?:[^\W\d_]+[-'’ ]){0,4}[^\W\d_]*")
_ARTICLE = re.compile(r"^an? ", re.IGNORECASE)


class EditorFills:
    def __init__(self, judge_block: str, *, asks_infiller: bool = False) -> None:
        """The judge is a causal LM with no adapter, and may be the editor's own."""
        self.judge_block, self.asks_infiller = judge_block, asks_infiller
        self.needs = ("writer", *["model"] * asks_infiller, judge_block)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return fill_variants(requests, lambda drafts: self._fill(drafts, models))

    def _fill(self, drafts: Sequence[Draft], models: Models) -> None:
        editor = editor_of(models["writer"])
        for due in in_batches(
            [each for draft in drafts for each in _split(draft)], lambda each: len(each.passage.span)
        ):
            while due := [each for each in due if each.gaps]:
                read = read_passages([each.passage for each in due], editor)
                turns = [turn for each, own in zip(due, read, strict=True) if (turn := each.next_turn(own.words))]
                self._take_turns(turns, editor, models)

    def _take_turns(self, turns: Sequence["_Turn"], editor: Editor, models: Models) -> None:
        written = editor.write([turn.blank() for turn in turns])
        if self.asks_infiller:
            _add_guesses(turns, written, editor, models)
        options = [turn.options(own) for turn, own in zip(turns, written, strict=True)]
        for turn, own in zip(turns, _judged(turns, options, models[self.judge_block]), strict=True):
            turn.take(own)


class _Rewriting:
    """A passage as it stands, and the gaps that are still to come."""

    def __init__(self, draft: Draft, passage: Passage) -> None:
        self.draft, self.passage = draft, passage
        self.gaps: list[Gap] = []

    def next_turn(self, words: Sequence[ReadPiece]) -> "_Turn | None":
        while self.gaps:
            if (turn := _Turn(self, self.gaps.pop(0), words)).own:
                return turn
        return None


def _split(draft: Draft) -> list[_Rewriting]:
    request = draft.request
    parts = [_Rewriting(draft, passage) for passage in passages(request, request.so_far._replace(edits=draft.base))]
    for gap in draft.leaders:
        index = bisect_right(parts, gap.start, key=lambda part: part.passage.span.start_char) - 1
        if index >= 0 and parts[index].passage.holds((gap.start, gap.end)):
            parts[index].gaps.append(gap)
    return parts


class _Turn:
    """One gap, with the editor's reading of its passage."""

    def __init__(self, rewriting: _Rewriting, gap: Gap, words: Sequence[ReadPiece]) -> None:
        self.rewriting, self.gap, self.passage = rewriting, gap, rewriting.passage
        start = sum(each.piece.where[0] < gap.start for each in words)
        end = sum(each.piece.where[0] < gap.end for each in words)
        self.own, self._following = words[start:end], words[min(end, len(words) - 1)].piece.shown
        self.chance_stale = max((each.chance_stale for each in self.own), default=0.0)
        self._changed = math.log(-math.expm1(min(-1e-4, sum(each.log_prob for each in self.own))))
        # The editor chooses "a" or "an" with the word, so it starts before that.
        self._has_article = bool(start) and words[start - 1].piece.shown.lower() in (" a", " an")
        self._before = [each.piece.shown for each in words[: start - self._has_article]]
        self._space = " " * (self._has_article or any(each.piece.shown[0] == " " for each in self.own[:1]))

    def blank(self) -> Blank:
        so_far = response_of(self.passage, self._before)
        return Blank(so_far, self._following, self._may_begin, self._may_be, self._changed + LEAST_FILL, MARGIN)

    def as_written(self, words: str) -> str:
        article = f"{indefinite_article(words)} " * self._has_article
        return f"{self._space}{article}{apply_case(words, self.gap.case)}"

    def _may_begin(self, written: str) -> bool:
        return written.startswith(self._space) and bool(_BEGINNING.fullmatch(written[len(self._space) :]))

    def _may_be(self, written: str) -> bool:
        words, gap, passage = self._words(written), self.gap, self.passage
        if not words:
            # Only a word that another follows can go, with its space.
            return not self._has_article and self._following[-1].isalpha() and may_replace(gap.span, "")
        stems, old, new = ({*map(stem, each.lower().split())} for each in (words, passage.old, passage.new))
        is_spent = words.lower() in {gap.old.lower(), *map(str.lower, gap.spent)}
        # The old entity doesn't come back, and the new one is no fill by itself.
        is_echo = bool(stems & (old - new)) or stems == new
        return written[-1].isalpha() and not (is_spent or is_echo) and may_replace(gap.span, words)

    def _words(self, written: str) -> str:
        """Without the article and the capitals that the place supplies."""
        words = _ARTICLE.sub("", written.strip()) if self._has_article else written.strip()
        is_common = all(look_up(word).tags for word in words.lower().split())
        return words.lower() if self.passage.text.is_lower or (is_common and self.gap.case != "as_given") else words

    def options(self, written: dict[str, float]) -> dict[str, float]:
        """The likeliest fills, each with its log odds against the old words."""
        allowed = {self._words(w): p - self._changed for w, p in reversed(written.items()) if self._may_be(w)}
        ranked = sorted(allowed.items(), key=lambda fill: -fill[1])[:N_FINALISTS]
        lead = log_odds(self.chance_stale) - log_odds(FILLED_FROM)
        return {words: lead + own - ranked[0][1] for words, own in ranked if own > LEAST_FILL}

    def filled(self, words: str) -> Passage:
        gap, passage = self.gap, self.passage
        if words == gap.old:
            return passage
        fill = Edit(gap.start, gap.end + (not words), apply_case(words, gap.case), "fill")
        return passage._replace(edits=with_fills(passage.text, passage.edits, [fill]))

    def take(self, options: dict[str, float]) -> None:
        if (noise := self.rewriting.draft.noise) is not None:
            options = {words: odds + noise.gumbel() for words, odds in options.items()}
        if options and (options[words := max(options, key=options.__getitem__)] > 0 or noise is not None):
            self.rewriting.passage, self.gap.fill = self.filled(words), Fill(words, options[words])


def _add_guesses(turns: Sequence[_Turn], written: Sequence[dict[str, float]], editor: Editor, models: Models) -> None:
    """The infiller sees both sides of a gap. The editor weighs its guesses as it does its own."""
    clozes = [
        make_cloze([turn.passage.between(end=turn.gap.start), turn.passage.between(turn.gap.end)], [[]])
        for turn in turns
    ]
    trials = [
        (own, turn.blank(), turn.as_written(words))
        for turn, own, (guesses,) in zip(turns, written, models["model"].guess(clozes), strict=True)
        for words in list(guesses)[:N_GUESSES]
    ]
    responses = [
        blank.response._replace(pieces=(*blank.response.pieces, words, blank.following)) for _, blank, words in trials
    ]
    for (own, blank, words), (*_, fill, following) in zip(trials, editor.read(responses), strict=True):
        if blank.may_begin(words):
            own.setdefault(words, round(merit(fill.log_prob + following.log_prob, fill.stale_odds), 4))


def _judged(turns: Sequence[_Turn], options: Sequence[dict[str, float]], judge: CausalLM) -> Iterator[dict[str, float]]:
    """The judge reads each wording to the passage's end, and has nothing to copy."""
    queries = [
        plainly(turn.filled(words))
        for turn, own in zip(turns, options, strict=True)
        for words in ([turn.gap.old, *own] if own else ())
    ]
    found = iter(judge.score(queries))
    for own in options:
        old = next(found) if own else 0.0
        gains = {words: next(found) - old for words in own}
        both = {words: own[words] + gains[words] for words in own}
        best = max(both, key=both.__getitem__, default="")
        yield {w: round(max(own.values()) + JUDGE_WEIGHT * gains[best] + both[w] - both[best], 3) for w in own}
