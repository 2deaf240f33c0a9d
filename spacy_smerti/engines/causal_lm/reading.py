"""The features of a gap's proposals. The cheap ones come first, and choose the few that the judge reads in full."""

from collections.abc import Sequence

from ...core.candidates import Models
from ...core.edits import Offsets
from ...core.tokens import offsets
from ...judges.fitted import Features, weigh
from ...judges.passages import Passage
from ...judges.staleness import FLOOR, find_suspects, read_suspects
from ...models.causal_lm import CausalLM
from ...models.space import WordSpace, space_of
from .proposing import Place, Proposal, propose_fills

# The judge reads this many proposals, within these log odds of the best: right fills against time.
N_FINALISTS, MARGIN = 3, 3.0
# How far past a fill it reads, in tokens.
FOLLOWING = 2
# A word that the writer is this sure should follow a fill makes a phrase with it.
SURE_TO_FOLLOW = -1.0


def read_proposals(places: Sequence[Place], models: Models) -> list[list[Proposal]]:
    """The old words of each place, and then its best proposals."""
    groups = [finalists(group) for group in described_proposals(places, models)]
    read_finalists(places, groups, models)
    return groups


def finalists(proposals: Sequence[Proposal]) -> list[Proposal]:
    old, *new = proposals
    odds = {proposal.words: weigh("proposal", proposal.features) for proposal in new}
    ranked = sorted(new, key=lambda proposal: -odds[proposal.words])[:N_FINALISTS]
    return [old, *(proposal for proposal in ranked if odds[proposal.words] > odds[ranked[0].words] - MARGIN)]


def described_proposals(places: Sequence[Place], models: Models) -> list[list[Proposal]]:
    groups, space = propose_fills(places, models), space_of(models["encoder"])
    pairs = [(place, proposal) for place, group in zip(places, groups, strict=True) for proposal in group]
    queries = [
        query
        for place, proposal in pairs
        for query in (
            _version(place, proposal).rewritten(_scope(place)),
            place.passage.analogy(proposal.replaced, proposal.word),
        )
    ]
    found = models["writer"].score(queries)
    for (place, proposal), written, analogous in zip(pairs, found[::2], found[1::2], strict=True):
        proposal.features |= {"written": max(written, FLOOR), "analogous": max(analogous, FLOOR)}
        proposal.features |= _word_features(place, proposal, space)
    return groups


def read_finalists(places: Sequence[Place], groups: Sequence[list[Proposal]], models: Models) -> None:
    judge = models["judge"]
    _add_phrases(places, groups, models["writer"])
    pairs = [(place, proposal) for place, group in zip(places, groups, strict=True) for proposal in group]
    queries = []
    for place, proposal in pairs:
        version, scope = _version(place, proposal), _scope(place)
        following = scope[1], version.through(scope, FOLLOWING)[1]
        queries += [
            version.alone(scope),
            version.alone(following),
            version.rewritten((scope[1], version.through(scope, 1)[1])),
        ]
    found = iter(judge.score(queries))
    for _, proposal in pairs:
        proposal.features |= {name: max(next(found), FLOOR) for name in ("likelihood", "follows", "resumes")}
    suspects = find_suspects([place.passage for place in places], space_of(models["encoder"]))
    within = [
        [suspect for suspect in own if suspect.token in place.span] for place, own in zip(places, suspects, strict=True)
    ]
    read_suspects([suspect for own in within for suspect in own], judge, in_doubt=0)
    for (old, *_), own in zip(groups, within, strict=True):
        # What speaks for the old words is not what speaks for a new one, so their features have names of their own.
        old.features = {f"old_{name}": value for name, value in old.features.items()}
        old.features |= {"old": 1.0, "old_stale": max((suspect.odds for suspect in own), default=0.0)}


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
            features = proposal.features | {"written": proposal.features["written"] + log_probability, "is_phrase": 1.0}
            group.append(Proposal(f"{proposal.words} {word}", word, proposal.replaced, features))


def _version(place: Place, proposal: Proposal) -> Passage:
    return place.passage if proposal.words == place.old else place.filled(proposal.words)


def _scope(place: Place) -> Offsets:
    """The gap, with the article before it, which a fill may change."""
    span = place.span
    has_article = span.start > place.passage.span.start and span[0].nbor(-1).lower_ in place.lang.ARTICLES
    return offsets(span.doc[span.start - has_article : span.end])


def _word_features(place: Place, proposal: Proposal, space: WordSpace) -> Features:
    passage, lang, word = place.passage, place.lang, proposal.word.lower()
    vector, replaced, old, new = space.vectors(
        [word, proposal.replaced.lower(), passage.old.lower(), passage.new.lower()]
    )
    entity_lemmas = {lemma for part in passage.new.lower().split() for lemma in lang.look_up(part).lemmas}
    return {
        "near_replaced": float(vector @ replaced),
        "near_old": float(vector @ old),
        "near_new": float(vector @ new),
        "is_entity": not entity_lemmas.isdisjoint(lang.look_up(word).lemmas),
        "commonness": lang.look_up(word.split()[-1]).log_frequency,
        "changes_number": lang.changes_number(place.tag, proposal.words.split()[-1]),
        "sentiment_change": abs(float((vector - replaced) @ space.sentiment_axis)),
    }
