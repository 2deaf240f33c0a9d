"""Fills that one mask can't find: a noun with a new article, a rare word, a compound, and no word at all."""

import re
from collections.abc import Sequence
from itertools import islice

from ...core.tokens import offsets
from ...lang.en.articles import indefinite_article
from ...lang.en.inflection import is_mass
from ...lang.en.lexicon import look_up
from ...models.protocol import Cloze, Guesses, InfillerModel, Placement
from ..common.draft import Fill, Gap
from .steering import COMMONNESS, Steering

# Only a word this related to the original entity is worth more passes: better fills against time.
CLOSELY_TIED = 0.3
SHORT_CONTEXT = 35
# About the log probability of each article, which a guess that follows it takes for granted.
ARTICLE_COST = {"a": -0.7, "an": -2.0}
# A rare word is scored if it would win with this log probability: more rare words against time.
HOPED_FOR = -7.5
# A modifier is written only where the model is this sure of it.
MIN_MODIFIER_LOG_PROB = -3.0
# A modifier fits where it is this many nats likelier than anywhere.
FITTING = 1.5

_ENDS_IN_ARTICLE = re.compile(r"\b(an?) $", re.IGNORECASE)

Task = tuple[Steering, Gap]


def is_closely_tied(steering: Steering, gap: Gap) -> bool:
    return float(steering.space.vector(gap.old.lower()) @ steering.original) > CLOSELY_TIED


def try_articles(tasks: Sequence[Task], model: InfillerModel) -> None:
    """ "I need sunscreen" may become "I need an umbrella", and "a hat" may too."""
    trials = [(steering, gap, *trial) for steering, gap in tasks for trial in _article_clozes(steering, gap)]
    for (steering, gap, article, is_added, _), (guesses,) in zip(
        trials, model.guess([t[-1] for t in trials]), strict=True
    ):
        fitting = {
            word: log_prob + ARTICLE_COST[article]
            for word, log_prob in guesses.items()
            if indefinite_article(word) == article and not is_mass(word)
        }
        _improve(steering, gap, fitting, f"{article} " if is_added else "")


def _article_clozes(steering: Steering, gap: Gap) -> list[tuple[str, bool, Cloze]]:
    if gap.tag != "NN":
        return []
    (before, after), wanted = steering.draft.cloze([gap], SHORT_CONTEXT)
    if present := _ENDS_IN_ARTICLE.search(before):
        other = "an" if present[1].lower() == "a" else "a"
        return [(other, False, Cloze([f"{before[: present.start()]}{other} ", after], wanted))]
    text, head = steering.draft.request.text, gap.head
    follows_verb = head.i > 0 and text.kind(head.nbor(-1)) == "verb" and head.nbor(-1).dep_ != "amod"
    is_bare = follows_verb and head.dep_ != "compound" and head.idx == gap.start and gap.case == "as_given"
    return [(article, True, Cloze([f"{before}{article} ", after], wanted)) for article in ARTICLE_COST if is_bare]


def try_rare_words(tasks: Sequence[Task], unscored: dict[Gap, list[str]], model: InfillerModel) -> None:
    """Score the most promising of the associates that are too long for one mask."""
    trials = []
    for steering, gap in tasks:
        for word in islice((word for word in unscored[gap] if steering.may_fill(word, gap)), 1):
            pull = float(steering.pull(steering.space.vectors([word]), gap)[0])
            hope = HOPED_FOR - COMMONNESS * look_up(word).log_frequency + pull - gap.keep_score
            if hope > (gap.fill.gain if gap.fill else 0.0):
                before, after = steering.draft.cloze([gap], SHORT_CONTEXT).pieces
                before = _ENDS_IN_ARTICLE.sub(f"{indefinite_article(word)} ", before)
                trials.append((steering, gap, Placement(before, word, after)))
    for (steering, gap, placement), log_prob in zip(trials, model.score([trial[2] for trial in trials]), strict=True):
        _improve(steering, gap, {placement.phrase: log_prob})


def try_modifiers(tasks: Sequence[Task], model: InfillerModel) -> None:
    """Where a compound became one noun, look for a word that makes it a compound again: "soy sauce"."""
    shrunk = [(s, gap, gap.fill) for s, gap in tasks if " " in gap.old and gap.fill and " " not in gap.fill.words]
    clozes = []
    for steering, gap, fill in shrunk:
        before, after = steering.draft.cloze([gap], SHORT_CONTEXT).pieces
        clozes.append(Cloze([before, f" {fill.words}{after}"], [[]]))
    for (steering, gap, fill), (guesses,) in zip(shrunk, model.guess(clozes), strict=True):
        likely = [
            word if gap.case == "as_given" else word.lower()
            for word, log_prob in guesses.items()
            if log_prob > MIN_MODIFIER_LOG_PROB
        ]
        words = [
            word for word in likely if word.islower() and steering.is_modifier(word, gap) and word not in fill.words
        ]
        if words:
            modifier = words[int(steering.pull(steering.space.vectors(words), gap).argmax())]
            steering.take(gap, fill._replace(words=f"{modifier} {fill.words}"))


def drop_misfits(tasks: Sequence[Task]) -> None:
    """A word that described the old entity, and has no counterpart, goes: "an iced bagel" becomes "a bagel"."""
    for steering, gap in tasks:
        head, text = gap.head, steering.draft.request.text
        stands_before = head.dep_ in ("amod", "compound", "nmod") and head.head.i > head.i and not head.conjuncts
        is_alone = head.left_edge.idx >= gap.start and text.string[gap.end : gap.end + 1] == " "
        describes_entity = steering.mentions.overlaps(*offsets(head.head))
        best_fluency = gap.keep_fluency + (max(0.0, gap.fill.fluency) if gap.fill else 0.0)
        if stands_before and is_alone and describes_entity and head.nbor().is_alpha and best_fluency < FITTING:
            gap.fill = Fill("", FITTING - gap.keep_fluency, -gap.keep_fluency)


def _improve(steering: Steering, gap: Gap, guesses: Guesses, article: str = "") -> None:
    fill = next(steering.ranked(gap, guesses), None)
    if fill and (gap.fill is None or fill.gain > gap.fill.gain):
        steering.take(gap, fill._replace(words=article + fill.words))
