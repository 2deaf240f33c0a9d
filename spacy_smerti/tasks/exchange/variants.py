"""Filling a text's gaps again and again, until it has enough variants or the good fills run out."""

import zlib
from collections.abc import Callable, Sequence

import numpy

from ...core.candidates import Candidate, Request
from ...core.edits import splice
from ...english.grammar.text import Text
from .draft import Draft


def fill_variants(
    requests: Sequence[Request[Text]], fill: Callable[[list[Draft]], None], *, is_literal: bool = False
) -> list[list[Candidate]]:
    found: list[dict[str, tuple[float, Candidate]]] = [{} for _ in requests]
    drafts = {i: Draft(request, is_literal=is_literal) for i, request in enumerate(requests) if request.so_far.gaps}
    while drafts:
        fill(list(drafts.values()))
        unfinished = {}
        for index, draft in drafts.items():
            request, variants = draft.request, found[index]
            candidate = request.so_far._replace(edits=draft.edits(), is_sampled=bool(variants))
            text = splice(request.text.string, candidate.edits)
            # A later draft that fills nothing, or repeats one, shows that the good fills have run out.
            if not variants or (text not in variants and any(gap.fill for gap in draft.leaders)):
                variants[text] = (sum(gap.worth for gap in draft.leaders), candidate)
                if len(variants) < request.settings.n_variants:
                    unfinished[index] = _next_draft(draft, len(variants), is_literal)
        drafts = unfinished
    return [
        [candidate for _, candidate in sorted(variants.values(), key=lambda v: (v[1].is_sampled, -v[0]))]
        or [request.so_far]
        for request, variants in zip(requests, found, strict=True)
    ]


def _next_draft(previous: Draft, number: int, is_literal: bool) -> Draft:
    request = previous.request
    # Seeded by the text as well, so that a result doesn't depend on its place in a batch.
    seeds = [request.settings.seed, number, zlib.crc32(request.text.string.encode())]
    draft = Draft(request, numpy.random.default_rng(seeds), is_literal=is_literal)
    for gap, earlier in zip(draft.leaders, previous.leaders, strict=True):
        gap.spent = earlier.spent | ({earlier.fill.words, *earlier.fill.words.split()} if earlier.fill else set())
    return draft
