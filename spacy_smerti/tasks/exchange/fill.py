"""Step three: the editor writes the gaps from left to right, and copies all else."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit
from ...english.grammar.rewritable import with_fills
from ...english.grammar.text import Text
from ...english.words.articles import indefinite_article
from ...english.words.casing import apply_case
from ...english.words.lexicon import look_up
from ...english.words.measuring import stem
from ...models.causal_lm import Query
from ...models.editor import Blank, Editor, merit
from ..clozes import make_cloze
from ..fitted import log_odds
from ..passages import Passage, in_batches, passages
from .constraints import may_replace
from .draft import Draft, Fill, Gap
from .reading import ReadPiece, editor_of, read_passages, response_of
from .variants import fill_variants

# A gap is rewritten from this chance that it is stale. Lower ones spoil more texts than they mend.
# Further variants take any gap.
FILLED_FROM = 0.6
# No fill is written that has less merit than this, in nats, given that the old words go.
LEAST_FILL = -7.0
# The search goes on this far behind the best fill, and further where a seed or the judge is to choose.
MARGIN, WIDE_MARGIN = 0.0, 3.0
N_GUESSES = N_FINALISTS = 4
# What the second model's log probability of a passage counts for, beside the editor's.
JUDGE_WEIGHT = 0.5

_BEGINNING = re.compile(r"(?:[^\W\d_]+[-'’ ]){0,4}[^\W\d_]*")
_ARTICLE = re.compile(r"^an? ", re.IGNORECASE)


class EditorFills:
    def __init__(self, *, asks_infiller: bool = False, asks_judge: bool = False) -> None:
        self.asks_infiller, self.asks_judge = asks_infiller, asks_judge
        self.needs = ("writer", *["model"] * asks_infiller, *["judge"] * asks_judge)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return fill_variants(requests, lambda drafts: self._fill(drafts, models))

    def _fill(self, drafts: Sequence[Draft], models: Models) -> None:
        editor = editor_of(models["writer"])
        for due in in_batches([each for draft in drafts for each in _split(draft)], lambda each: each.passage):
            while due := [each for each in due if each.gaps]:
                read = read_passages([each.passage for each in due], editor)
                turns = [turn for each, own in zip(due, read, strict=True) if (turn := self._next(each, own.words))]
                self._take_turns(turns, editor, models)

    def _next(self, rewriting: "_Rewriting", words: Sequence[ReadPiece]) -> "_Turn | None":
        while rewriting.gaps:
            turn = _Turn(rewriting, rewriting.gaps.pop(0), words)
            if turn.chance_stale >= (0 if self.asks_judge or turn.is_variant else FILLED_FROM) and turn.own:
                return turn
        return None

    def _take_turns(self, turns: Sequence["_Turn"], editor: Editor, models: Models) -> None:
        written = editor.write([turn.blank(is_wide=self.asks_judge or turn.is_variant) for turn in turns])
        if self.asks_infiller:
            _add_guesses(turns, written, editor, models)
        options = [turn.options(own) for turn, own in zip(turns, written, strict=True)]
        if self.asks_judge:
            options = _judged(turns, options, models)
        for turn, own in zip(turns, options, strict=True):
            turn.take(own)


class _Rewriting:
    """A passage as it stands, and the gaps that are still to come."""

    def __init__(self, draft: Draft, passage: Passage) -> None:
        self.draft, self.passage = draft, passage
        self.gaps: list[Gap] = []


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
        self.is_variant = rewriting.draft.noise is not None
        start = sum(each.piece.where[0] < gap.start for each in words)
        end = sum(each.piece.where[0] < gap.end for each in words)
        self.own, self._following = words[start:end], words[min(end, len(words) - 1)].piece.shown
        self.chance_stale = max((each.chance_stale for each in self.own), default=0.0)
        self._changed = math.log(-math.expm1(min(-1e-4, sum(each.log_prob for each in self.own))))
        # The editor chooses "a" or "an" with the word, so it starts before that.
        self._has_article = bool(start) and words[start - 1].piece.shown.lower() in (" a", " an")
        self._before = [each.piece.shown for each in words[: start - self._has_article]]
        self._space = " " * (self._has_article or any(each.piece.shown[0] == " " for each in self.own[:1]))

    def blank(self, *, is_wide: bool) -> Blank:
        so_far, margin = response_of(self.passage, self._before), WIDE_MARGIN if is_wide else MARGIN
        return Blank(so_far, self._following, self._may_begin, self._may_be, self._changed + LEAST_FILL, margin)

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
        """The old words and the likeliest fills, each with its log odds against the old words."""
        allowed = {self._words(w): p - self._changed for w, p in reversed(written.items()) if self._may_be(w)}
        ranked = sorted(allowed.items(), key=lambda fill: -fill[1])[:N_FINALISTS]
        lead = log_odds(self.chance_stale) - log_odds(FILLED_FROM)
        fills = {words: lead + own - ranked[0][1] for words, own in ranked if own > LEAST_FILL}
        return {self.gap.old: 0.0, **fills}

    def filled(self, words: str) -> Passage:
        gap, passage = self.gap, self.passage
        if words == gap.old:
            return passage
        fill = Edit(gap.start, gap.end + (not words), apply_case(words, gap.case), "fill")
        return passage._replace(edits=with_fills(passage.text, passage.edits, [fill]))

    def take(self, options: dict[str, float]) -> None:
        if (noise := self.rewriting.draft.noise) is not None:
            options = {words: odds + noise.gumbel() for words, odds in options.items() if words != self.gap.old}
        if (words := max(options, key=options.__getitem__, default=self.gap.old)) != self.gap.old:
            self.rewriting.passage, self.gap.fill = self.filled(words), Fill(words, options[words])


def _add_guesses(turns: Sequence[_Turn], written: Sequence[dict[str, float]], editor: Editor, models: Models) -> None:
    """The infiller sees both sides of a gap. The editor weighs its guesses as it does its own."""
    clozes = [
        make_cloze([turn.passage.between(end=turn.gap.start), turn.passage.between(turn.gap.end)], [[]])
        for turn in turns
    ]
    trials = [
        (own, turn.blank(is_wide=False), turn.as_written(words))
        for turn, own, (guesses,) in zip(turns, written, models["model"].guess(clozes), strict=True)
        for words in list(guesses)[:N_GUESSES]
    ]
    responses = [
        blank.response._replace(pieces=(*blank.response.pieces, words, blank.following)) for _, blank, words in trials
    ]
    for (own, blank, words), (*_, fill, following) in zip(trials, editor.read(responses), strict=True):
        if blank.may_begin(words):
            own.setdefault(words, round(merit(fill.log_prob + following.log_prob, fill.stale_odds), 4))


def _judged(turns: Sequence[_Turn], options: Sequence[dict[str, float]], models: Models) -> list[dict[str, float]]:
    """The judge reads each wording of the passage on its own, so it has nothing to copy."""
    queries = [
        Query("\n", f"About {turn.passage.new}:", f" {turn.filled(words).between().strip()}\n")
        for turn, own in zip(turns, options, strict=True)
        for words in own
    ]
    found = iter(models["judge"].score(queries))
    return [{words: round(odds + JUDGE_WEIGHT * next(found), 3) for words, odds in own.items()} for own in options]
