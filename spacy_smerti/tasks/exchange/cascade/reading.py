"""The features of a gap's proposals. The cheap ones come first, and choose the few that the judge reads in full."""

from collections.abc import Sequence
from typing import NamedTuple

from ....core.candidates import Models
from ....core.edits import Offsets
from ....core.tokens import ARTICLES, offsets
from ....english.grammar.rewritable import changes_number
from ....english.words.lexicon import look_up
from ....models.causal_lm import CausalLM, Query
from ....models.space import WordSpace, space_of
from ...fitted import Features, weigh
from ...passages import Passage
from ..fast.staleness import FLOOR, find_suspects, read_suspects
from .proposing import Place, Proposal, guessed_before, propose_fills

# The judge reads this many proposals, within these log odds of the best: right fills against time.
N_FINALISTS, MARGIN = 3, 3.0
# How far past a fill it reads, in tokens.
FOLLOWING = 2
# A word that the writer is this sure should follow a fill makes a phrase with it.
SURE_TO_FOLLOW = -1.0
MAX_LEAD = 4.0


class Contest(NamedTuple):
    old: Proposal
    # The finalists, best first.
    new: list[Proposal]
    # The log odds that the old words are stale.
    staleness: float
    # By how much those of another word in the passage are higher.
    lead_of_other: float
    # The infiller's log probability of the old words in the original.
    guessed_before: float

    def change_features(self, new: Proposal) -> Features:
        """What speaks for a proposal against the old words."""
        old = self.old.features
        return {
            "staleness": self.staleness,
            "promise": new.features["promise"],
            "lead_of_other": self.lead_of_other,
            "guessed_before": self.guessed_before,
            "near_replaced": new.features["near_replaced"],
            "nearer_new": new.features["near_new"] - old["near_new"],
            "nearer_old": new.features["near_old"] - old["near_old"],
            "sentiment_change": new.features["sentiment_change"],
            "analogous": new.features["analogous"],
            "guessed": new.features["guessed"],
            "old_guessed": old["guessed"],
            "old_analogous": old["analogous"],
            "resumes_better": new.features["resumes"] - old["resumes"],
        }


def described_proposals(places: Sequence[Place], models: Models) -> list[list[Proposal]]:
    groups, space = propose_fills(places, models), space_of(models["encoder"])
    pairs = [(place, proposal) for place, group in zip(places, groups, strict=True) for proposal in group]
    queries = [query for place, proposal in pairs for query in _writer_queries(place, proposal)]
    found = iter(models["writer"].score(queries))
    for place, proposal in pairs:
        proposal.features |= {name: max(next(found), FLOOR) for name in ("written", "analogous")}
        proposal.features |= _word_features(place, proposal, space)
        proposal.features["promise"] = weigh("proposal", proposal.features)
    return groups


def _writer_queries(place: Place, proposal: Proposal) -> list[Query]:
    return [_version(place, proposal).rewritten(_scope(place)), place.passage.analogy(proposal.replaced, proposal.word)]


def read_finalists(places: Sequence[Place], described: Sequence[list[Proposal]], models: Models) -> list[Contest]:
    groups = [[old, *_finalists(new)] for old, *new in described]
    _add_phrases(places, groups, models["writer"])
    pairs = [(place, proposal) for place, group in zip(places, groups, strict=True) for proposal in group]
    found = models["judge"].score([_resumption(place, proposal) for place, proposal in pairs])
    for (_, proposal), log_probability in zip(pairs, found, strict=True):
        proposal.features["resumes"] = max(log_probability, FLOOR)
    ranked = [(old, sorted(new, key=lambda proposal: -weigh("fill", proposal.features))) for old, *new in groups]
    return [
        Contest(*proposals, *staleness, before)
        for proposals, staleness, before in zip(
            ranked, _staleness(places, models), guessed_before(places, models), strict=True
        )
    ]


def _staleness(places: Sequence[Place], models: Models) -> list[tuple[float, float]]:
    # Judged on the swap alone, which the judge has read already.
    swapped = [p.passage._replace(edits=[e for e in p.passage.edits if e.kind != "fill"]) for p in places]
    groups = find_suspects(swapped, space_of(models["encoder"]))
    read_suspects([suspect for group in groups for suspect in group], models["judge"])
    found = []
    for place, group in zip(places, groups, strict=True):
        own = max((suspect.odds for suspect in group if suspect.token in place.span), default=0.0)
        found.append((own, min(MAX_LEAD, max([own, *(suspect.odds for suspect in group)]) - own)))
    return found


def _finalists(proposals: Sequence[Proposal]) -> list[Proposal]:
    ranked = sorted(proposals, key=lambda proposal: -proposal.features["promise"])[:N_FINALISTS]
    return [each for each in ranked if each.features["promise"] > ranked[0].features["promise"] - MARGIN]


def _resumption(place: Place, proposal: Proposal) -> Query:
    """Asks for the words after a fill. They are copied readily only if the fill suits them."""
    version, gap = _version(place, proposal), offsets(place.span)
    query = version.rewritten((gap[1], version.through(gap, FOLLOWING)[1]))
    # Where nothing follows, the end of the line shows that the fill is a whole word: "file" may start "filet".
    return query._replace(continuation=query.continuation or "\n")


def _add_phrases(places: Sequence[Place], groups: Sequence[list[Proposal]], writer: CausalLM) -> None:
    """The best proposal for a noun may be only the start of a compound: "soy", for "soy sauce"."""
    nouns = [
        (p, group)
        for p, group in zip(places, groups, strict=True)
        if len(group) > 1 and p.passage.text.kind(p.span[-1]) == "noun"
    ]
    heads = [(place, group, proposal) for place, group in nouns for proposal in group[1:] if " " not in proposal.words]
    queries = [
        place.passage.query(place.passage.rewritten_to(_version(place, p).between(end=place.span.end_char)))
        for place, _, p in heads
    ]
    for (place, group, proposal), pieces in zip(heads, writer.next_pieces(queries, 1), strict=True):
        ((piece, log_probability),) = pieces.items()
        word = place.spelt(writer.whole_word(piece))
        if log_probability > SURE_TO_FOLLOW and word.lower() != proposal.word.lower() and place.allows(word):
            features = proposal.features | {"written": proposal.features["written"] + log_probability}
            features["promise"] = weigh("proposal", features)
            group.append(Proposal(f"{proposal.words} {word}", word, proposal.replaced, features))


def _version(place: Place, proposal: Proposal) -> Passage:
    return place.passage if proposal.words == place.old else place.filled(proposal.words)


def _scope(place: Place) -> Offsets:
    """The gap, with the article before it, which a fill may change."""
    span = place.span
    has_article = span.start > place.passage.span.start and span[0].nbor(-1).lower_ in ARTICLES
    return offsets(span.doc[span.start - has_article : span.end])


def _word_features(place: Place, proposal: Proposal, space: WordSpace) -> Features:
    passage, word = place.passage, proposal.word.lower()
    vector, replaced, old, new = space.vectors(
        [word, proposal.replaced.lower(), passage.old.lower(), passage.new.lower()]
    )
    entity_lemmas = {lemma for part in passage.new.lower().split() for lemma in look_up(part).lemmas}
    return {
        "near_replaced": float(vector @ replaced),
        "near_old": float(vector @ old),
        "near_new": float(vector @ new),
        "is_entity": not entity_lemmas.isdisjoint(look_up(word).lemmas),
        "commonness": look_up(word.split()[-1]).log_frequency,
        "changes_number": changes_number(place.tag, proposal.words.split()[-1]),
        "sentiment_change": abs(float((vector - replaced) @ space.sentiment_axis)),
    }
