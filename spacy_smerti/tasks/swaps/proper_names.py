"""Putting a name, a date or an address in as it was typed, with the article, preposition and stop that it needs."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ...core.candidates import Doubt
from ...core.edits import Edit, Offsets
from ...core.tokens import offsets, span_at
from ...english.grammar.agreement import agree_possessive, delete
from ...english.grammar.dates import agree_preposition, preposition_for
from ...english.grammar.doubts import Doubts, wording
from ...english.grammar.slots import Slot, article_before
from ...english.grammar.text import Text
from ...english.words.casing import apply_case, capitalise
from ...english.words.countries import country_named, takes_article
from ...english.words.lexicon import look_up
from ...english.words.people import is_group, nouns
from .aliases import without_article

_MODIFIERS = ("compound", "amod", "nmod")


def put_name(text: Text, where: Offsets, new: str, doubts: Doubts, *, is_someone: bool = False) -> list[Edit]:
    """The entity's own edit, and then the repairs."""
    span, old = span_at(text.doc, where), text.string[slice(*where)]
    if offsets(span) != where:
        is_cased = old.istitle() and bool(look_up(old.lower()).tags)
        return [Edit(*where, capitalise(new) if is_cased else new, "entity")]
    is_modifier = span.root.dep_ in _MODIFIERS or text.string[where[1] : where[1] + 1] == "-"
    if (bare := without_article(old)) != old and is_modifier:
        span = span_at(text.doc, (where[1] - len(bare), where[1]))
    words, repairs = _with_article(text, span, new, doubts, is_modifier=is_modifier, is_someone=is_someone)
    case = text.case_at(span[0])
    # Capitals that were the old name's own say nothing of the place.
    is_opening = text.starts_sentence(span[0]) and old[0].isupper() and "@" not in new and "/" not in new
    cased = words.upper() if case == "upper" else capitalise(words) if is_opening else words
    repairs += agree_possessive(text, Slot(span, span, span[-1]), words, plural=takes_article(new))
    repairs += [*agree_preposition(text, span, new), *final_stop(text, span, words)]
    is_titled = case == "title" and words.islower()
    return [text.edit(span, apply_case(words, case) if is_titled else cased, "entity"), *repairs]


def _with_article(
    text: Text, span: Span, new: str, doubts: Doubts, *, is_modifier: bool, is_someone: bool
) -> tuple[str, list[Edit]]:
    bare, article = without_article(new), article_before(span)
    wants = bare != new or takes_article(new)
    has_determiner = article is not None or any(
        word.dep_ in ("det", "poss", "amod") and word.i < span.start for word in span.root.lefts
    )
    if is_modifier:
        return bare, []
    if not has_determiner:
        if not wants or bare != new:
            return new, []
        if span[0].lower_ == "the":
            return f"the {new}", []
        return new, [Edit(span.start_char, span.start_char, "the ", "grammar")]
    if wants or article is None or article.lower_ != "the" or (is_group(new) and is_group(span.text)):
        return bare, []
    if country_named(new) or is_someone or preposition_for(new) is not None:
        return new, [delete(article)] * (not (is_someone and text.is_name(span[-1])))
    is_described = new.islower() or " of " in new or (" " in new and look_up(new.split()[-1].lower()).tags)
    if is_described or (new.isupper() and span.text.isupper()):
        return new, []
    # "The Thames" becomes "the Seine", but "the BBC" becomes "Google", and "the Louvre" "Paris".
    is_alike = text.is_name(span[-1]) and not (country_named(span.text) or span.text.isupper() or len(span) > 2)
    keeps = new.isupper() or (is_alike and (span[-1].ent_type_ == "LOC" or new.lower() not in nouns("place")))
    doubt = doubt_of_article(text, article, text.edit(span, new, "entity"), keeps=keeps)
    return new, [] if doubts.holds(doubt) else [delete(article)]


def doubt_of_article(text: Text, article: Token, entity: Edit, *, keeps: bool) -> Doubt:
    where = article.idx, entity.end
    wordings = wording(text, where, [entity]), wording(text, where, [delete(article), entity])
    return Doubt("article", where, keeps, wordings=wordings)


def final_stop(text: Text, span: Span, new: str) -> Iterator[Edit]:
    """An abbreviation's stop also ends a sentence."""
    end, following = span.end_char, text.doc[span.end : span.end + 1]
    after = text.string[end : end + 2]
    is_last = all(word.is_space or (word.is_title and (word.is_sent_start or word.is_stop)) for word in following)
    if new.endswith(".") and after[:1] == "." and after != "..":
        yield Edit(end, end + 1, "", "grammar")
    elif span.text.endswith(".") and not new.endswith(".") and is_last:
        yield Edit(end, end, ".", "grammar")
