"""The one road that both jobs take: a request, an engine's candidates for it, and a judge's scores for those."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from .edits import Edit, Offsets
from .settings import Settings
from .swaps import Swap

TextT = TypeVar("TextT")
# A component's model blocks, by their config keys. Each loads its weights on first use.
Models = Mapping[str, Any]


class Doubt(NamedTuple):
    """A question about a place, to which a rule can only guess yes or no."""

    kind: str
    where: Offsets
    guess: bool = False
    # Asked whom the place means, a model says yes by one of these words. It is shown the mention at `named_at`.
    answers: tuple[str, ...] = ()
    named_at: Offsets | None = None
    # Or it compares the (context, continuation) for yes with that for no.
    wordings: tuple[tuple[str, str], ...] = ()


class Candidate(NamedTuple):
    """One version of a text, or with another status the reason why there is none. Offsets count in the input."""

    edits: Sequence[Edit] = ()
    status: str = "ok"
    original: Offsets | None = None
    mentions: Sequence[Offsets] = ()
    gaps: Sequence[Offsets] = ()
    # One that depends on the seed is never the first variant.
    is_sampled: bool = False
    swaps: Sequence[Swap] = ()
    # Whether the user named the words to replace.
    is_named: bool = False
    # Those still to be settled, what makes it anew given their log odds, and the chance that all were settled rightly.
    doubts: Sequence[Doubt] = ()
    redo: "Callable[[Mapping[Doubt, float]], Candidate] | None" = None
    certainty: float = 1.0
    # With the status "error": what went wrong, for the log or the error handler. With "not_found": for the user.
    cause: str = ""
    # With the status "no_fit": the edits of the best candidate.
    suggested_edits: Sequence[Edit] = ()

    @property
    def all_mentions(self) -> list[Offsets]:
        return sorted({*self.mentions, *(mention for swap in self.swaps[1:] for mention in swap.mentions)})


class Request(NamedTuple, Generic[TextT]):
    text: TextT
    settings: Settings
    # The replacement entity, or the attribute's target.
    goal: str
    # What the steps before this one have made of the text.
    so_far: Candidate = Candidate()


class Engine(Protocol):
    @property
    def needs(self) -> tuple[str, ...]:
        """The model blocks that it reads. They are loaded first, so that a failure there is not blamed on a text."""

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        """The candidates for each request, best first."""


class Judge(Protocol):
    @property
    def needs(self) -> tuple[str, ...]: ...

    def score(
        self, requests: Sequence[Request], candidates: Sequence[Sequence[Candidate]], models: Models
    ) -> list[list[float]]:
        """For each candidate of each request, the chance that a careful reader would keep it."""
