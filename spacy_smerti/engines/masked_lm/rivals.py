"""Choosing among a gap's best fills by what each does to the whole passage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...models.space import WordSpace
from ..common.draft import Fill, Gap
from .steering import Steering

# Other versions of a passage that the sentence encoder reads: better fills against time.
N_TRIALS = 3
# What a version's cosine with the entity is worth, in nats.
TOPIC = 120.0
# After a smaller change of topic, the word that is most about the entity is mostly a near synonym of it.
MIN_DISTANCE = 0.3
# A rival that is further behind could hardly catch up.
MAX_DEFICIT = 4.0


class Trial(NamedTuple):
    gap: Gap
    fill: Fill
    # How far it is behind the gap's fill before the passage is read. Fluency counts twice: the encoder is deaf to it.
    deficit: float


def weigh_rivals(steerings: Sequence[Steering], space: WordSpace) -> None:
    """Word vectors can't tell which sense of a fill its context brings out, and the sentence encoder can."""
    contests = [
        (steering, gaps, trials)
        for steering in steerings
        if steering.draft.noise is None and steering.distance > MIN_DISTANCE
        for gaps in steering.draft.clusters()
        if (trials := _trials(gaps))
    ]
    pairs = [(passage, s.draft.request.goal) for s, gaps, trials in contests for passage in _versions(s, gaps, trials)]
    topics = iter(space.aboutness(pairs))
    for steering, _, trials in contests:
        current = next(topics)
        leads = [TOPIC * (next(topics) - current) - trial.deficit for trial in trials]
        settled = set()
        for lead, (gap, fill, _) in sorted(zip(leads, trials, strict=True), key=lambda pair: -round(pair[0], 2)):
            if lead > 0 and gap not in settled and steering.may_fill(fill.words, gap):
                steering.take(gap, fill)
                settled.add(gap)


def _trials(gaps: Sequence[Gap]) -> list[Trial]:
    trials = [
        Trial(gap, rival, gap.fill.gain - rival.gain + gap.fill.fluency - rival.fluency)
        for gap in gaps
        if gap.fill
        for rival in gap.rivals
    ]
    return sorted((trial for trial in trials if trial.deficit < MAX_DEFICIT), key=lambda t: t.deficit)[:N_TRIALS]


def _versions(steering: Steering, gaps: Sequence[Gap], trials: Sequence[Trial]) -> Iterator[str]:
    """The passage as it stands, and then with each trial."""
    yield steering.draft.passage(gaps)
    for gap, fill, _ in trials:
        held, gap.fill = gap.fill, fill
        version = steering.draft.passage(gaps)
        gap.fill = held
        yield version
