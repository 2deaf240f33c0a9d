"""From a masked place and the language model's guesses, to changes that lead toward the target."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Token

from ...core.edits import Edit
from ...lang.en.casing import apply_case, like
from ...lang.en.cues import is_negator
from ...lang.en.lexicon import is_offensive, look_up
from ...lang.en.negation import removal, with_negation, without_negation
from ...lang.en.phrases import suits_tag
from ...lang.en.wordlists import word_set
from ...models.protocol import Cloze, Guesses
from ..common.windows import make_cloze
from .changes import Change, Sentence
from .masking import Site

# Costs, in the units of a candidate's score. A known counterpart loses no content; other words do.
KNOWN_COST, RANK_COST = 0.3, 0.25
WORD_COSTS = {"noun": 3.0, "verb": 2.0, "adjective": 1.0, "adverbial": 0.8, None: 0.6}
INSERTION_COST = 1.0
UNNEGATING_COST, NEGATING_COST = 0.5, 2.2
# What a nat of the language model's surprise costs. It counts for less where the fill is known to fit.
SURPRISE, SURPRISE_AT_KNOWN = 0.65, 0.35
# A guess needs this log probability, and this lean toward the target.
MIN_LOG_PROB, MIN_INSERTED_LOG_PROB, MIN_LEAN = -6.5, -7.5, 2.2
# For an offer that is too long for one mask.
UNSCORED = -8.0
# What a nat of lean is worth in choosing among fills, and the most that counts.
LEAN_WORTH, AMPLE_LEAN = 0.5, 4.5
N_FILLS = 3
# Said first, these make the language model expect the sentiment.
PROMPTS = {1: "Excellent! ", -1: "Terrible! ", 0: ""}
# After a turn to praise these would spoil it: "too generous".
_EXCESS = ("too", "overly")
_TAKE_WITH = ("happy", "pleased", "satisfied", "impressed")
_EMPTY_ADVERBS = word_set("pretty like happily gladly proudly luckily thankfully fortunately sadly unfortunately")


def cloze(sentence: Sentence, sites: Sequence[Site], changes: Sequence[Change] = ()) -> Cloze:
    leans = sentence.leans
    pieces = sentence.pieces([site.offsets for site in sites], changes)
    for index, site in enumerate(sites):
        if not len(site.span):
            pieces[index + 1] = f" {pieces[index + 1]}"
    pieces[0] = PROMPTS[leans.markers.polarity(leans.target)] + pieces[0]
    words = [site.offers or leans.written for site in sites]
    opens = [site.span.start == sentence.span.start for site in sites]
    return make_cloze(
        pieces, [[*w, *map(str.capitalize, w)] if first else w for w, first in zip(words, opens, strict=True)]
    )


def fills(sentence: Sentence, site: Site, guesses: Guesses) -> list[Change]:
    """The best few changes at a site, best first."""
    leans, text = sentence.leans, sentence.text
    is_first = site.span.start == sentence.span.start or text.case_at(text.doc[site.span.start]) != "as_given"
    log_probs: dict[str, float] = {}
    for guess, log_prob in guesses.items():
        # In the middle of a sentence, a capital marks a name.
        word = guess.lower() if is_first else guess
        log_probs[word] = max(log_prob, log_probs.get(word, log_prob))
    costs = {
        offer: KNOWN_COST + RANK_COST * min(rank, 4) - SURPRISE_AT_KNOWN * max(log_probs.get(offer, UNSCORED), -12)
        for rank, offer in enumerate(site.offers)
    }
    if not site.offers:
        lost = sum(WORD_COSTS[text.kind(token)] for token in site.span) or INSERTION_COST
        present = set(text.lower[sentence.span.start : sentence.span.end])
        floor = MIN_LOG_PROB if len(site.span) else MIN_INSERTED_LOG_PROB
        for word, log_prob in log_probs.items():
            is_likely = log_prob > floor and word.islower() and word not in present
            if is_likely and leans.of(word) > MIN_LEAN and _may_write(word, site):
                costs[word] = lost - SURPRISE * log_prob
    ranked = sorted(costs, key=lambda words: round(costs[words] - LEAN_WORTH * min(leans.total(words), AMPLE_LEAN), 3))
    changes = [Change(tuple(_edits(sentence, site, words)), costs[words]) for words in ranked[:N_FILLS]]
    return list(filter(sentence.allows, changes))


def _may_write(word: str, site: Site) -> bool:
    if is_offensive(word) or is_negator(word):
        return False
    if site.tag == "RB":
        # "Happily" fits anywhere, and turns nothing.
        return "RB" in look_up(word).tags and word not in _EMPTY_ADVERBS
    return suits_tag(word, site.tag)


def _edits(sentence: Sentence, site: Site, words: str) -> Iterator[Edit]:
    text, (start, end) = sentence.text, site.offsets
    first = text.doc[site.span.start]
    case = text.case_at(first)
    if site.within:
        yield Edit(start, end, like(words, text.string[start:end]), "fill")
        return
    if start == end:
        yield Edit(start, end, f"{words if case == 'sentence' else apply_case(words, case)} ", "fill")
        return
    before = text.lower[max(sentence.span.start, first.i - 2) : first.i]
    if before and before[-1] in _EXCESS and sentence.leans.markers.polarity(sentence.leans.target) > 0:
        excess = text.doc[first.i - 1 - (before[0] in ("way", "far", "much", "all")) : first.i]
        yield text.edit(excess, apply_case("very", text.case_at(excess[0])))
    # A clitic that becomes a word needs a space: "it's", "it was".
    space = " " * (first.text[0] in "'’" and text.string[start - 1 : start].isalnum())
    yield Edit(start, end, space + apply_case(words, case), "fill")
    for following in text.doc[site.span.end : min(site.span.end + 1, sentence.span.end)]:
        if words in _TAKE_WITH and following.lower_ in ("in", "at") and following.head == site.span.root:
            yield text.edit(following, like("with", following.text))


def unnegations(sentence: Sentence, negator: Token) -> list[Change]:
    ways = without_negation(sentence.text, sentence.span, negator)
    changes = (Change(tuple(edits), UNNEGATING_COST + RANK_COST * rank) for rank, edits in enumerate(ways))
    return list(filter(sentence.allows, changes))


def negations(sentence: Sentence, word: Token) -> list[Change]:
    clause = word.head if word.pos_ != "VERB" else word
    is_negated = any(cue.negation and cue.start == word.idx for cue in sentence.cues) or any(
        is_negator(child.lower_) for head in (clause, clause.head) for child in head.lefts
    )
    if is_negated or not sentence.text.is_parsed or sentence.leans.of("not") < 0.5:
        return []
    changes = (
        Change(tuple(edits), NEGATING_COST, (edits[-1].end, _clause_end(sentence, edits[-1].end)))
        for edits in with_negation(sentence.text, sentence.span, word)
    )
    return list(filter(sentence.allows, changes))


def _clause_end(sentence: Sentence, offset: int) -> int:
    """The comma or conjunction after which the next subject or finite verb comes."""
    joint = None
    for token in (token for token in sentence.span if token.idx > offset):
        if token.tag_ in ("CC", ",", ":"):
            joint = token.idx
        elif joint is not None and (token.dep_.startswith("nsubj") or token.tag_ in ("VBD", "VBZ", "VBP", "MD")):
            return joint
    return sentence.end


def agreement(sentence: Sentence, contrast: Token) -> list[Change]:
    """Turns "but" into "and". That is a repair, so it earns and doesn't cost."""
    return list(filter(sentence.allows, [Change((sentence.text.edit(contrast, like("and", contrast.text)),), -1.0)]))


def deletions(sentence: Sentence, word: Token) -> list[Change]:
    """A lone modifier can simply go."""
    is_alone = word.dep_ in ("amod", "advmod") and word.left_edge == word.right_edge and word.head.i > word.i
    is_droppable = is_alone and word.tag_ in ("JJ", "RB") and word.nbor().is_alpha
    if not is_droppable or sentence.leans.of(word.lower_) > -0.5:
        return []
    change = Change((removal(sentence.text, word),), WORD_COSTS[sentence.text.kind(word)] + KNOWN_COST)
    return list(filter(sentence.allows, [change]))
