"""Cases: a text, an entity and a rate. Drawing them for the test entities, and reading them from a file."""

import logging
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..core.errors import SmertiError
from ..core.settings import Settings
from ..files import Row, read_rows
from ..jobs.task import Task
from ..jobs.task_kinds import EXCHANGING
from ..lang.en.lexicon import look_up
from ..training.sources import Record
from .metrics import WORD

logger = logging.getLogger("spacy_smerti")

# The paper's numbers.
RATES = (0.2, 0.4, 0.6, 0.8)
LINES_PER_ENTITY = 100
MIN_TOKENS = 6
# Cases and their outputs are held in memory. The paper has 42,000.
MAX_CASES = 200_000

_TOKEN = re.compile(rf"{WORD.pattern}|[^\w\s]")

AnyCase = TypeVar("AnyCase")


class Case(NamedTuple):
    text: str
    entity: str
    mask_rate: float
    domain: str | None = None
    pos: str | None = None
    instead_of: str | None = None


def read_case_rows(path: Path) -> list[Row]:
    rows = list(islice(read_rows(path), MAX_CASES + 1))
    if not 0 < len(rows) <= MAX_CASES:
        raise SmertiError(f"{path} must have from 1 to {MAX_CASES:,} cases. `smerti cases` draws some.")
    return rows


def parse_cases(path: Path, rows: Sequence[Row], parse: Callable[[Row], AnyCase]) -> list[AnyCase]:
    """A bad row is an error, since files of outputs are matched to the cases line for line."""
    cases = []
    for row in rows:
        try:
            if row.problem:
                raise SmertiError(f"{row.problem}.")
            cases.append(parse(row))
        except SmertiError as error:
            raise SmertiError(f"{path}, line {row.line}: {error}") from None
    return cases


def exchange_case(row: Row) -> Case:
    asked = Task(EXCHANGING).orders(row)[0].settings
    if asked["entity"] is None:
        raise SmertiError('the case has no "entity". Give each a text and an entity or, for rewriting, a target.')
    rate = Settings().mask_rate if asked["mask_rate"] is None else float(asked["mask_rate"])
    labels = _label(row, "domain"), _label(row, "pos")
    return Case(row.text, asked["entity"], rate, *labels, asked["instead_of"])


def _label(row: Row, name: str) -> str | None:
    value = row.get(name)
    return None if value is None else str(value).strip()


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
        entity, domain = " ".join(row.text.split()), _label(row, "domain")
        try:
            if row.problem or not WORD.search(entity):
                raise SmertiError(f"{row.problem or 'the entity has no word'}. Correct the row, or delete it.")
            Settings(entity=entity)
            if domain and domain.lower() not in data_sets:
                raise SmertiError(
                    f"the corpus has no data set {domain!r}, only {', '.join(data_sets)}. "
                    "Correct it, or delete the file to have entities picked from this corpus."
                )
        except SmertiError as error:
            raise SmertiError(f"{path}, line {row.line}: {error}") from None
        yield from ((entity, _label(row, "pos"), name) for name in ([domain.lower()] if domain else data_sets))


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
    wanted = [look_up(word).lemmas for word in WORD.findall(entity.lower())]
    words = [look_up(word.removesuffix("'s")).lemmas for word in WORD.findall(text.lower().replace("’", "'"))]
    starts = range(len(words) - len(wanted) + 1)
    has_entity = any(all(forms & words[start + i] for i, forms in enumerate(wanted)) for start in starts)
    return len(_TOKEN.findall(text)) >= MIN_TOKENS and not has_entity
