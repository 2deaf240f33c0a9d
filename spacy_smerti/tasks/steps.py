"""Several engines as one: each carries on from the best candidate of the one before."""

from collections.abc import Sequence

from ..core.candidates import Candidate, Engine, Models, Request


class Steps:
    def __init__(self, engines: Sequence[Engine]) -> None:
        self.engines = engines
        self.needs = tuple(dict.fromkeys(name for engine in engines for name in engine.needs))

    def propose(self, requests: Sequence[Request], models: Models) -> list[list[Candidate]]:
        found = [[request.so_far] for request in requests]
        for engine in self.engines:
            live = [index for index, group in enumerate(found) if group[0].status == "ok"]
            proposed = engine.propose([requests[index]._replace(so_far=found[index][0]) for index in live], models)
            for index, group in zip(live, proposed, strict=True):
                found[index] = group
        return found
