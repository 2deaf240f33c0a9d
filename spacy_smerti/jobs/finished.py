"""Reading a finished job's output back: which of its columns the job added, and what became of each text."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

from ..core.edits import Edit, splice
from ..core.errors import SmertiError
from ..core.segments import checked_edits
from ..files import Row, RowReader, parse_number
from ..files.docbins import read_columns
from ..files.rows import blaming, find_field, is_blank, plain_name
from ..files.writers import to_json, to_text
from ..review.corrections import corrected_edits
from ..review.entries import ReviewEntry, Table
from .layout import ERROR_COLUMNS
from .paths import is_stream
from .task_kinds import EXCHANGING, REWRITING, SCORE_COLUMN, TARGET_COLUMN, TaskKind

_KINDS = (EXCHANGING, REWRITING)
# How many rows are enough to tell which column holds the original text.
_ROWS_TO_TELL_BY = 200


class FinishedRow(NamedTuple):
    entry: ReviewEntry
    # The user's columns, with their spelling in JSON if the file has one.
    source: Row


class _JobColumns(NamedTuple):
    kind: TaskKind
    # From the name of each column that the job may have added, less the prefix, to its key.
    keys: Mapping[str, str]


class FinishedJob:
    """The output of `replace`, `rewrite` or `augment`. Of chained jobs, `prefix` picks one; by default the last."""

    def __init__(self, path: str, *, prefix: str | None = None, text_field: str | None = None, **options: Any) -> None:
        if is_stream(path):
            raise SmertiError("RESULTS is read more than once, so it can't be a pipe. Give the job's output file.")
        self.path = path
        # Any of them shows which line of a table is its header.
        known = [*((prefix or "") + kind.columns[0] for kind in _KINDS), text_field or "text"]
        self.open = partial(RowReader, path, text_fields=known, keep_blank_lines=True, **options)
        with self.open() as reader:
            self.format = reader.format
            labels = reader.header.labels if reader.header else {}
        self._spellings: dict[str, str] = {}
        if self.format == "text":
            self.table = Table("exchanges", result_column="text")
            return
        first = next(self._rows(), None)
        if first is None and not labels:
            raise SmertiError(f"{path} has no rows. Give the output of a job that had some.")
        self._job = _find_job(path, list(first.fields if first else labels), prefix)
        self.table = Table(
            self._job.kind.subject,
            self._job.keys[self._job.kind.columns[0]],
            self._find_text_column(text_field),
            self._job.keys["edits"],
            labels,
            self.format in ("csv", "tsv"),
        )

    def __iter__(self) -> Iterator[FinishedRow]:
        for number, row in enumerate(self._rows(), 1):
            if self.format == "text":
                fields = {"text": row.text}
                yield FinishedRow(ReviewEntry(row.text, [], None, "", None, None, None, fields), Row(number, fields))
                continue
            with blaming(self.path, row):
                fields, own = self._split(row)
                guarded = {key: cell for key, cell in row.guarded.items() if key in fields}
                source = Row(number, fields, raw=_users_raw(row, fields, self.table.result_column), guarded=guarded)
                entry = self._entry(number, source.with_guards([self.table.text_column]), own)
            yield FinishedRow(entry, source)

    def _rows(self) -> Iterator[Row]:
        if self.format == "spacy":
            yield from (Row(number, fields) for number, fields in enumerate(read_columns(self.path), 1))
            return
        with self.open() as reader:
            for row in reader:
                if not row.fields:
                    raise SmertiError(
                        f"{self.path}, line {row.line}: {row.problem}. Give the file as the job wrote it."
                    )
                yield row

    def _split(self, row: Row) -> tuple[dict[str, Any], dict[str, Any]]:
        """The user's columns, and the job's by their plain names, with the types that they have in JSON."""
        names = {key: name for name, key in self._job.keys.items()}
        own = {names[key]: self._typed(names[key], value) for key, value in row.fields.items() if key in names}
        if missing := {self._job.kind.columns[0], "edits", "status"} - own.keys():
            raise SmertiError(f"the row has no {self._job.keys[min(missing)]!r}. Give the output of one job.")
        # In a table, every row has the columns of the bad ones.
        own = {name: value for name, value in own.items() if name not in ERROR_COLUMNS or own.get("error")}
        return {key: value for key, value in row.fields.items() if key not in names}, own

    def _typed(self, name: str, value: Any) -> Any:
        if name == "edits":
            with suppress(ValueError, TypeError, RecursionError):
                return json.loads(value)
        if name in ("source_row", "variant", SCORE_COLUMN) and (number := parse_number(value)) is not None:
            return number if name == SCORE_COLUMN or not number.is_integer() else int(number)
        if name in (self._job.kind.columns[0], "masked"):
            return to_text(value)
        return None if value == "" else value

    def _find_text_column(self, named: str | None) -> str:
        """The column that the edits most often turn into the result."""
        fits: Counter[str] = Counter()
        for row in islice(self._rows(), _ROWS_TO_TELL_BY):
            with blaming(self.path, row):
                fields, own = self._split(row)
            result = own[self._job.kind.columns[0]]
            for key, value in fields.items():
                fits[key] += bool(result) and _edited(value, own["edits"])[0] == result
        usual = find_field(fits, [named or "text"])
        if named and fits and not usual:
            raise SmertiError(f"{self.path} has no column {named!r}. Give --text-field the original text's column.")
        # Where several fit, as after an earlier job, that job's result is the likeliest.
        earlier = [key for key in fits if key.endswith(tuple(kind.columns[0] for kind in _KINDS))]
        candidates = [key for key in [*earlier[::-1], usual, *fits] if key and fits[key] and not named]
        return max(candidates, key=fits.__getitem__, default=usual or "text")

    def _entry(self, number: int, fields: dict[str, Any], own: dict[str, Any]) -> ReviewEntry:
        kind, column = self._job.kind, self.table.text_column
        result = own[kind.columns[0]]
        text = fields.get(column)
        if not (result and isinstance(text, str)):
            text = result or to_text(own.get("raw_row"))
        written, edits = _edited(text, own["edits"])
        if result and written != result:
            # Someone has changed the file by hand.
            edits = corrected_edits(text, edits, result)
        score = own.get(SCORE_COLUMN)
        return ReviewEntry(
            text,
            edits,
            to_text(own.get(TARGET_COLUMN) or own.get(kind.goal_column)) or self._guess_goal(fields, edits),
            to_text(own["status"]),
            own.get("source_row", number),
            own.get("variant"),
            score if isinstance(score, float) else None,
            fields,
            {self._job.keys[name]: value for name, value in own.items()},
        )

    def _guess_goal(self, fields: dict[str, Any], edits: Iterable[Edit]) -> str | None:
        """A job with one result for each row doesn't write it."""
        words = next((edit.text.strip() for edit in edits if edit.kind == "entity"), "")
        asked = next((fields[key] for key in fields if key.strip().casefold() == self._job.kind.goal), None)
        if not is_blank(asked) and (not words or to_text(asked).strip().casefold() in words.casefold()):
            return to_text(asked).strip()
        # "Sushi" at the start of a sentence is no other entity than "sushi".
        return self._spellings.setdefault(words.casefold(), words) or None


def _find_job(path: str, keys: list[str], wanted: str | None) -> _JobColumns:
    spelt = {plain_name(key): key for key in keys}
    for (place, key), kind in product(reversed(list(enumerate(keys))), _KINDS):
        prefix = key.strip()[: -len(kind.columns[0])]
        names = (*kind.columns, "source_row", kind.goal_column, "variant", *ERROR_COLUMNS)
        own = {name: spelt.get(plain_name(prefix + name), prefix + name) for name in names}
        is_wanted = wanted is None or plain_name(wanted) == plain_name(prefix)
        if not (is_wanted and own[kind.columns[0]] == key and {own["edits"], own["status"]} <= {*keys}):
            continue
        # The input's own columns, which come first, may have the names of those that this job didn't need.
        own = {name: each for name, each in own.items() if name in kind.columns or each not in keys[:place]}
        for name in kind.last_columns:
            numbered = re.compile(re.escape(plain_name(prefix + name)) + r"\d*")
            # The output of an earlier version may lack the others, and have the input's own by their names.
            among = keys if name == SCORE_COLUMN else keys[place:]
            if found := [each for each in among if numbered.fullmatch(plain_name(each))]:
                own[name] = found[-1]
        return _JobColumns(kind, own)
    start = wanted or ""
    raise SmertiError(
        f"{path} is not the output of replace, rewrite or augment: it needs the columns {start}replaced or "
        f"{start}rewritten, {start}edits and {start}status, and has {', '.join(map(repr, keys[:20])) or 'none'}."
    )


def _edited(text: Any, edits: Any) -> tuple[Any, list[Edit]]:
    """The text with the edits of a row's column applied, and those edits; none if they don't fit it."""
    try:
        checked = checked_edits(text, (Edit(**edit) for edit in edits))
        return splice(text, checked), checked
    except (SmertiError, TypeError):
        return text, []


def _users_raw(row: Row, fields: Mapping[str, Any], first_added: str) -> str | None:
    """A job puts its columns after the input's own text, and parsing that would respell its numbers."""
    with suppress(ValueError):
        raw = (row.raw or "").rpartition(f", {to_json(first_added)}: ")[0] + "}"
        return raw if to_json(json.loads(raw)) == to_json(fields) else None
    return None
