"""Reading a case's fields, and drawing the cases for the test entities as the paper does."""

import json
import logging
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ..core.errors import SmertiError
from ..core.settings import Settings
from ..english.words.measuring import normalise, possible_lemmas
from ..files import Row, read_rows
from ..files.rows import blaming, is_missing
from ..training.sources import Record
from .texts import WORD

logger = logging.getLogger("spacy_smerti")

# The paper's numbers.
RATES = (0.2, 0.4, 0.6, 0.8)
MIN_TOKENS = 6
# Cases and their outputs are held in memory. The paper has 42,000.
MAX_CASES = 200_000

_TOKEN = re.compile(rf"{WORD.pattern}|[^\w\s]")


def read_words(row: Row, name: str) -> str | None:
    value = row.get(name)
    return None if value is None else str(value).strip()


def read_nested(row: Row, name: str) -> Any:
    """A table's cell holds a list or a mapping as JSON."""
    value = row.get(name)
    if isinstance(value, str) and value.lstrip().startswith(("[", '{"', "{}")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise SmertiError(f'"{name}" starts like JSON, but is not JSON. Write lists as ["One", "Two"].') from None
    return None if is_missing(value) else value


def read_texts(name: str, value: Any) -> tuple[str, ...]:
    given = [each for each in (value if isinstance(value, list) else [value]) if not is_missing(each)]
    if not all(isinstance(each, str) for each in given):
        raise SmertiError(f'"{name}" holds something other than text. Give a text, or a list of texts.')
    return tuple(given)


def draw_cases(
    entities: Path, data_sets: Mapping[str, Sequence[Record]], *, lines: int, one_rate: bool, seed: int
) -> Iterator[dict[str, Any]]:
    """Each line comes at every rate or, with `one_rate`, at one of them in turn."""
    short = []
    for entity, pos, domain in dict.fromkeys(_read_entities(entities, list(data_sets))):
        # Seeded by entity, so that editing one row of the file leaves the others' cases as they were.
        generator = random.Random(f"{seed} {domain} {entity}")
        drawn = _draw_lines(entity, data_sets[domain], lines, generator)
        if len(drawn) < lines:
            short.append(entity)
        for turn, record in enumerate(drawn, generator.randrange(len(RATES))):
            for rate in [RATES[turn % len(RATES)]] if one_rate else RATES:
                case = {"text": record.text, "entity": entity, "mask_rate": rate, "domain": domain, "pos": pos}
                yield case | {"label": record.label}
    if short:
        logger.warning("The corpus has fewer than %d lines for %d entities, such as %r.", lines, len(short), short[0])


def _read_entities(path: Path, data_sets: list[str]) -> Iterator[tuple[str, str | None, str]]:
    for row in read_rows(path, text_fields=["entity"]):
        entity, domain = " ".join(row.text.split()), read_words(row, "domain")
        with blaming(path, row):
            if row.problem or not WORD.search(entity):
                raise SmertiError(f"{row.problem or 'the entity has no word'}. Correct the row, or delete it.")
            Settings(entity=entity)
            if domain and domain.lower() not in data_sets:
                raise SmertiError(
                    f"the corpus has no data set {domain!r}, only {', '.join(data_sets)}. "
                    "Correct it, or delete the file to have entities picked from this corpus."
                )
        yield from ((entity, read_words(row, "pos"), name) for name in ([domain.lower()] if domain else data_sets))


def _draw_lines(entity: str, records: Sequence[Record], number: int, generator: random.Random) -> list[Record]:
    shuffled = generator.sample(records, len(records))

    def first(count: int, pool: Sequence[Record]) -> list[Record]:
        return list(islice((record for record in pool if _suits(record.text, entity)), count))

    positive, negative = ([r for r in shuffled if r.label == label] for label in ("positive", "negative"))
    if not positive or not negative:
        return first(number, shuffled)
    positive, negative = first(number - number // 2, positive), first(number // 2, negative)
    return positive[: len(negative) + number % 2] + negative[: len(positive)]


def _suits(text: str, entity: str) -> bool:
    """The line is long enough, and lacks the entity in any of its forms."""
    wanted = [*map(possible_lemmas, WORD.findall(normalise(entity)))]
    words = [*map(possible_lemmas, WORD.findall(normalise(text)))]
    starts = range(len(words) - len(wanted) + 1)
    has_entity = any(all(forms & words[start + i] for i, forms in enumerate(wanted)) for start in starts)
    return len(_TOKEN.findall(text)) >= MIN_TOKENS and not has_entity
