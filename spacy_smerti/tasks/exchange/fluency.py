"""The end of step one: where grammar offers several ways to put the entity in, the language model picks one."""

from collections.abc import Sequence

from spacy.tokens import Span

from ...core.candidates import Candidate, Models, Request
from ...core.edits import Edit, Ranges, splice
from ...core.tokens import WORD, span_at
from ...english.grammar.mentions import occurrences
from ...english.grammar.pronouns import FAMILY
from ...english.grammar.seams import mend_seams
from ...english.grammar.text import Text
from ...english.words.casing import apply_case
from ...english.words.lexicon import RAREST, frequency
from ...english.words.people import gender_of
from ...models.causal_lm import CausalLM, Query
from ..passages import Passage, passages


class AsTyped:
    """A wrong parse misleads the rules ("savingsing", "an olive oil"), so the entity as it was typed competes."""

    def __init__(self, block: str) -> None:
        self.block, self.needs = block, (block,)

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        options = [[request.so_far, *_as_typed(request)] for request in requests]
        return [[candidate] for candidate in most_fluent(requests, options, models[self.block])]


def plainly(passage: Passage) -> Query:
    """How likely a passage is as it stands, with no task to copy from."""
    return Query("Text:", "", f" {passage.between().strip()}\n")


def most_fluent(
    requests: Sequence[Request[Text]], options: Sequence[Sequence[Candidate]], model: CausalLM
) -> list[Candidate]:
    """The model reads without its adapter, which would favour a plain copy."""
    queries = [
        plainly(next(part for part in passages(request, each) if part.edits))
        for request, own in zip(requests, options, strict=True)
        for each in (own if own[1:] else ())
    ]
    found = iter(model.score(queries))
    return [max(own, key=lambda _: round(next(found), 3)) if own[1:] else own[0] for own in options]


def _as_typed(request: Request[Text]) -> list[Candidate]:
    text, ruled = request.text, request.so_far
    is_exact_swap = ruled.is_named and not request.settings.named_words
    # A text is read in passages, and only one is compared.
    is_spread = sum(bool(part.edits) for part in passages(request, ruled)) != 1
    # Nor is fluency a guide where protected words stand in the way of a repair.
    is_unfair = is_spread or any(text.protected) or any(_is_gendered(text, edit) for edit in ruled.edits)
    if is_exact_swap or is_unfair or not ruled.mentions:
        return []
    old = span_at(text.doc, ruled.original or ruled.mentions[0])
    if _carries_inflection(old, ruled):
        return []
    ruled_places = Ranges(ruled.mentions)
    spans = [span_at(text.doc, where) for where in occurrences(text, old.text) if ruled_places.overlaps(*where)]
    typed = [text.edit(span, apply_case(request.goal, text.case_at(span[0])), "entity") for span in spans]
    places = Ranges(edit[:2] for edit in typed)
    others = [edit for edit in ruled.edits if edit.kind == "entity" and not places.overlaps(*edit[:2])]
    edits = mend_seams(text, sorted(typed + others))
    if not typed or splice(text.string, edits).lower() == splice(text.string, ruled.edits).lower():
        return []
    mentions = tuple(sorted(edit[:2] for edit in typed + others))
    return [ruled._replace(edits=edits, mentions=mentions, swaps=[ruled.swaps[0]._replace(mentions=mentions)])]


def _carries_inflection(old: Span, ruled: Candidate) -> bool:
    """A tense, a grade or a number is part of the meaning, so a real word that has it stays, however fluent another."""
    words = [word for edit in ruled.edits if edit.kind == "entity" for word in WORD.findall(edit.text.lower())]
    is_inflected = any(token.lemma_.lower() not in ("", token.lower_) for token in old)
    return is_inflected and all(frequency(word) > RAREST for word in words)


def _is_gendered(text: Text, edit: Edit) -> bool:
    """Fluency can't tell whether a person's words should follow."""
    words = f"{text.string[edit.start : edit.end]} {edit.text}".lower().split()
    return any(gender_of(word) or FAMILY.get(word) in ("he", "she") for word in words)
