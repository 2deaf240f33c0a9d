"""`replace` and `rewrite` for Python: the command's job, with rows from memory and to memory."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import Lock
from types import SimpleNamespace
from typing import Any

from spacy.language import Language
from tqdm import tqdm

from ..core.errors import SmertiError
from ..core.settings import Settings
from ..core.swaps import read_swaps, refuse_entity
from ..files.rows import Row, with_text
from ..files.writers import Encoded, OutputRow, Writer
from .batches import Work, make_batches
from .driver import Driver
from .layout import Layout, survey
from .loading import ensure_pipes, find_pipes, load_pipeline, time_saved
from .task import Task
from .task_kinds import EXCHANGING, REWRITING, TaskKind

Pipeline = Language | str | Path | None
Goals = str | Iterable[str] | None

# Work that ends sooner shows no progress bar.
QUIET_SECONDS = 3
# A batch frees the words that its pipeline has learnt since it began, so two must not overlap.
_ONE_AT_A_TIME = Lock()
_FLAG = re.compile(r"--(entity|to|prefix|text-field)\b ?")


def replace(
    data: Any,
    entity: Goals = None,
    *,
    swaps: Any = None,
    glossary: Mapping[str, str] | None = None,
    nlp: Pipeline = None,
    text_field: str = "text",
    prefix: str = "",
    progress: bool = True,
    **settings: Any,
) -> list[dict[str, Any]]:
    """Put `entity`, or each of several, in every text, and give the rows that `smerti replace` would write.

    `data` is a string, a mapping, an iterable of either, a pandas `DataFrame`, or a Hugging Face `Dataset` or a batch
    of one. A `glossary` maps old terms to new, in place of an entity.
    `settings` are the component's, such as `preset` and `min_score`.
    """
    goals, named = _goals("entity", entity), read_swaps(swaps) if swaps else ()
    refuse_entity({**settings, "swaps": named, "entity": next(iter(goals), None)})
    if glossary is not None:
        settings["glossary"] = Settings(glossary=glossary).glossary
    # Checks the arguments before the pipeline loads.
    Task(EXCHANGING, goals, {name: settings[name] for name in settings.keys() & vars(Settings())}, swaps=named)
    with _ready(nlp, EXCHANGING, settings) as ready:
        return _run(_InMemory(EXCHANGING, goals, settings, swaps=named, nlp=ready), data, text_field, prefix, progress)


def rewrite(
    data: Any,
    to: Goals = None,
    *,
    nlp: Pipeline = None,
    text_field: str = "text",
    prefix: str = "",
    progress: bool = True,
    **settings: Any,
) -> list[dict[str, Any]]:
    """Rewrite every text toward `to`, or each of several, and give the rows that `smerti rewrite` would write.

    The other arguments are as for `replace`.
    """
    with _ready(nlp, REWRITING, settings) as ready:
        task = _InMemory(REWRITING, _goals("to", to), settings, nlp=ready).with_labels(ready)
        return _run(task, data, text_field, prefix, progress)


@dataclass(frozen=True)
class _InMemory(Task):
    nlp: Language = field(kw_only=True)

    def load(self, *, needs_goal: bool = False, keep_docs: bool = False) -> Driver:
        return self.drive(self.nlp, needs_goal=needs_goal)


class _Collector(Writer):
    """Keeps the user's values as the objects that they are."""

    def __init__(self, given: Sequence[Mapping[Any, Any]]) -> None:
        self._given = given
        self.rows: list[dict[str, Any]] = []

    def encode(self, record: OutputRow, is_first: bool) -> Encoded:
        self.rows.append({**self._given[record.row.line - 1], **record.added})
        return Encoded(b"")


def _run(task: Task, data: Any, text_field: str, prefix: str, progress: bool) -> list[dict[str, Any]]:
    given = _records(data, text_field)
    fields = ({str(key): value for key, value in record.items()} for record in given)
    rows = [with_text(Row(number, own), [text_field]) for number, own in enumerate(fields, 1)]
    source: Any = SimpleNamespace(name="the data", text_fields=[text_field], header=None)
    writer = _Collector(given)
    seen = survey(source, rows, Layout(task, prefix), writer, is_whole=True)
    work = Work(seen.layout, writer, seen.needs_goal, keep_docs=False, keep_review=False)
    with tqdm(total=len(rows), unit="row", delay=QUIET_SECONDS, disable=not progress) as bar:
        for batch in make_batches(rows, seen.layout, writer):
            work(batch)
            bar.update(len(batch.items))
    # As in a table, all rows have the same columns: `Dataset.from_list` reads only the first's.
    columns = dict.fromkeys(key for row in writer.rows for key in row)
    return [columns | row for row in writer.rows]


def _records(data: Any, text_field: str) -> list[Mapping[Any, Any]]:
    if hasattr(data, "columns") and hasattr(data, "itertuples"):
        if not data.columns.is_unique:
            raise SmertiError("The DataFrame has two columns of one name. Rename one of them.")
        return data.to_dict("records")
    if isinstance(data, Mapping) and isinstance(data.get(text_field), list | tuple):
        if any(
            not isinstance(column, list | tuple) or len(column) != len(data[text_field]) for column in data.values()
        ):
            raise SmertiError(f"{text_field!r} holds a list of texts, so give every other key a list as long.")
        return [dict(zip(data, values, strict=True)) for values in zip(*data.values(), strict=True)]
    items = [data] if isinstance(data, str | Mapping) else data
    if not isinstance(items, Iterable) or isinstance(items, bytes):
        raise SmertiError(f"Can't read {type(data).__name__} data. Give strings, mappings, a DataFrame or a Dataset.")
    return [item if isinstance(item, Mapping) else {text_field: item} for item in items]


def _goals(name: str, given: Goals) -> list[str]:
    goals = (
        [] if given is None else list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if given is not None and not (goals and all(isinstance(goal, str) and goal.strip() for goal in goals)):
        raise SmertiError(f"{name} is {str(given)[:60]!r}. Give a word or a phrase, or a list of them.")
    return list(dict.fromkeys(goal.strip() for goal in goals))


@contextmanager
def _ready(given: Pipeline, kind: TaskKind, settings: Mapping[str, Any]) -> Iterator[Language]:
    """The pipeline, with the task's component. Afterwards, calling it does just what it did before."""
    with _ONE_AT_A_TIME:
        nlp = given if isinstance(given, Language) else _loaded(given and str(given), time_saved(given))
        own, pipes = find_pipes(nlp, kind), ensure_pipes(nlp, kind)
        try:
            names = {*kind.row_settings, *(name for pipe in pipes.values() for name in pipe.setting_names)}
            known = sorted(names - {kind.goal, "swaps"})
            if unknown := settings.keys() - known:
                raise SmertiError(f"There is no setting {min(unknown)!r}. The settings are: {', '.join(known)}.")
            yield nlp
        except SmertiError as error:
            # The job's advice is written for the command.
            error.args = (_FLAG.sub(lambda flag: f"{flag[1].replace('-', '_')}=", str(error)),)
            raise
        finally:
            for name in pipes.keys() - own.keys():
                nlp.disable_pipe(name)


@lru_cache(maxsize=2)
def _loaded(name: str | None, saved_at: int | None) -> Language:
    return load_pipeline(name, None)
