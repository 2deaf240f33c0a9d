"""The entities that may take a labelled span's place: those of a corpus, or of a file."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..core.errors import SmertiError
from ..core.settings import MAX_ENTITY_LENGTH
from ..core.swaps import read_swaps
from ..english.grammar.phrase_forms import form_of_phrase
from ..english.words.casing import CASE_WINDOW, apply_case
from ..english.words.first_names import genders_of_name
from ..english.words.people import nouns
from ..files import read_docs, read_rows
from ..files.rows import blaming, is_missing, is_unset
from .loading import check_language

logger = logging.getLogger(__name__)

# A text is in a category from this score.
IN_CATEGORY = 0.5
# Up to this length, capitals are taken for an entity's own: "BBC", "NATO".
LONGEST_INITIALS = 4


class Replacement(NamedTuple):
    entity: str
    pronouns: str | None = None


class Replaceable(NamedTuple):
    """Words that can be replaced, with every label that lies on exactly them."""

    span: Span
    labels: tuple[str, ...]


def labelled_spans(gold: Doc) -> list[Span]:
    return [*gold.ents, *(span for group in gold.spans.values() for span in group)]


def find_sites(gold: Doc) -> list[Replaceable]:
    """Replacing words would spoil a span inside them or across their end, and an entity around them."""
    labels: dict[tuple[int, int], set[str]] = defaultdict(set)
    for span in filter(len, labelled_spans(gold)):
        labels[span.start, span.end].add(span.label_)
    ends = {index for bounds in labels for index in bounds}
    entities = {token.i: (ent.start, ent.end) for ent in gold.ents for token in ent}
    return [
        Replaceable(gold[start:end], tuple(sorted(filter(None, own))))
        for (start, end), own in sorted(labels.items())
        if any(own)
        and ends.isdisjoint(range(start + 1, end))
        and entities.get(start, (start, end)) == (start, end)
        and _is_phrase(gold[start:end].text)
    ]


def _is_phrase(text: str) -> bool:
    return text == text.strip() and len(text) <= MAX_ENTITY_LENGTH


class EntityPool:
    """A corpus's entity goes only to texts of the categories that it came from, so that those stay true."""

    def __init__(
        self, entries: Iterable[tuple[Replacement, tuple[str, ...], tuple[str, ...]]], *, by_category: bool
    ) -> None:
        self._by_category = by_category
        distinct: dict[tuple, dict[str, Replacement]] = defaultdict(dict)
        for entry, labels, categories in entries:
            own, folded = distinct[self._key(entry.entity, labels, categories)], entry.entity.casefold()
            own[folded] = min(own.get(folded, entry), entry, key=lambda each: (each.entity.isupper(), each.entity))
        # The order of the texts decides neither a spelling nor a draw.
        self.groups = {key: sorted(distinct[key].values()) for key in sorted(distinct)}
        self.labels = {label for labels, *_ in self.groups for label in labels}

    def sample(self, site: Replaceable, count: int, rng: random.Random) -> list[Replacement]:
        """Up to `count` distinct entities with the site's labels and form. Its own words may be among them."""
        categories = _categories(site.span.doc) if self._by_category else ()
        group = self.groups.get(self._key(site.span.text, site.labels, categories), [])
        return rng.sample(group, min(count, len(group)))

    def _key(self, entity: str, labels: tuple[str, ...], categories: tuple[str, ...]) -> tuple:
        return labels, categories, tuple(sorted(form_of_phrase(entity)))


def _categories(gold: Doc) -> tuple[str, ...]:
    return tuple(sorted(name for name, score in gold.cats.items() if score >= IN_CATEGORY))


def _replacement(site: Replaceable) -> Replacement:
    """As prose would write it, and with the pronouns of a person's first name, so that "Mr." and "he" follow."""
    span, words = site.span, site.span.text.split()
    around = span.doc[max(0, span.start - CASE_WINDOW) : span.end + CASE_WINDOW]
    is_shouted = (len(around) > len(span) and around.text.isupper()) or span.text.lower() in nouns("place")
    if is_shouted and span.text.isupper() and len(span.text) > LONGEST_INITIALS:
        words = apply_case(span.text.lower(), "title").split()
    is_full_name = len(words) > 1 and any(label.upper() in ("PER", "PERSON") for label in site.labels)
    genders = genders_of_name(words[0]) if is_full_name else set()
    return Replacement(" ".join(words), genders.pop() if len(genders) == 1 else None)


def make_pool(
    corpus: str | Path,
    entities_file: str | Path | None,
    pipeline: str | None,
    golds: Iterable[Doc] | None = None,
    labels: Sequence[str] = (),
) -> EntityPool:
    """`golds` are the corpus's `Doc`s, unless it is a .spacy file. With `labels`, only those are replaced."""
    pool = None if entities_file is None else EntityPool(_read_entries(entities_file), by_category=False)
    check_language(pipeline)
    entries = (
        (_replacement(site), site.labels, _categories(gold))
        for gold in (read_docs(corpus) if golds is None else golds)
        for site in find_sites(gold)
    )
    own = EntityPool(entries, by_category=True)
    if not own.labels:
        fix = "Give a --pipeline that finds some." if labels else "Label some, or pass --label to have them found."
        raise SmertiError(f"{corpus} has no labelled entity or span to replace. {fix}")
    fix = f"The labels of {corpus} are: {', '.join(sorted(own.labels))}."
    if absent := set(labels) - own.labels:
        raise SmertiError(f"No entity has the label {min(absent)!r}. {fix}")
    pool = pool or own
    if pool.labels.isdisjoint(labels or own.labels):
        raise SmertiError(f"{entities_file} has no entity with a label of the corpus. {fix}")
    if unknown := pool.labels - own.labels:
        logger.warning("The entities labelled %s are not used. %s", " or ".join(sorted(unknown)), fix)
    pool.groups = {key: group for key, group in pool.groups.items() if not labels or set(key[0]) & set(labels)}
    return pool


def _read_entries(path: str | Path) -> Iterator[tuple[Replacement, tuple[str, ...], tuple[str, ...]]]:
    for row in read_rows(path, text_fields=["entity"]):
        with blaming(path, row):
            entity, label, pronouns = " ".join(row.text.split()), row.get("label"), row.given("pronouns")
            if row.problem or is_unset(entity) or is_missing(label) or type(label) not in (str, int):
                cause = row.problem or "the entity or its label is missing"
                raise SmertiError(f'{cause}. Give a table with the columns "entity" and "label".')
            entry = Replacement(entity, None if pronouns is None else str(pronouns).strip().lower())
            read_swaps([{"old": str(label), "new": entity, "pronouns": entry.pronouns}])
        yield entry, (str(label).strip(),), ()
