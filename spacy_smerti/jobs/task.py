"""What a command was asked to do, and what that means for each row."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ..core.categories import NamedCategories, values_of
from ..core.collector import collector_paused
from ..core.errors import SmertiError
from ..core.servers import ServerSettings
from ..core.settings import Settings
from ..core.swaps import Swap, plain_swaps, read_swaps, refuse_entity
from ..core.targets import Attributes
from ..files import Row, parse_number
from ..files.writers import OutputRow, Writer
from .labels import DEFAULT_ATTRIBUTES, cats_toward, find_target, read_target
from .task_kinds import REWRITING, Order, TaskKind

if TYPE_CHECKING:
    from spacy.language import Language

    from .driver import Driver

VERSION_KEY = "version of spacy-smerti"


@dataclass(frozen=True)
class Task:
    """It is sent to each worker, so it must pickle, and load nothing before `load`."""

    kind: TaskKind
    # The entities or the targets. Each row is run once for each.
    goals: Sequence[str] = ()
    # The other fields of `Settings` that flags gave.
    settings: Mapping[str, Any] = field(default_factory=dict)
    pipeline: str | None = None
    gpu_id: int | None = None
    # The name of a model, in place of the one in the components' block `writer`.
    writer: str | None = None
    # Where that model is, if not on this machine's disk or the hub.
    server: ServerSettings | None = None
    # The goals that the pipeline knows, once `with_labels` has asked it.
    attributes: Attributes = ()
    # Those that flags gave, for every row.
    swaps: Sequence[Swap] = ()
    # For .spacy output: the categories that flags named, and whether rows with no new text are written.
    cats: NamedCategories = ()
    keep_unchanged: bool = False
    # Whether line n of plain text output answers row n.
    is_line_for_line: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if Settings(**self.settings).glossary and (self.goals or self.swaps or self.settings.get("instead_of")):
            raise SmertiError(
                "A glossary says what to replace, and with what. Give no entity, instead_of or swaps too."
            )
        if self.writer is not None and not self.writer.strip():
            raise SmertiError("--writer is empty. Give the hub name or the folder of a causal LM.")
        for goal in self.goals:
            Settings(**{self.kind.goal: goal})  # type: ignore[arg-type]

    @property
    def has_glossary(self) -> bool:
        return bool(self.settings.get("glossary"))

    @property
    def orders_per_row(self) -> int:
        return len(self.goals) or 1

    @property
    def variants_per_order(self) -> int:
        return self.settings.get("n_variants", 1)

    def describe(self) -> dict[str, Any]:
        """All that the results depend on but the input, as JSON data. Work is resumed or reused only if it matches."""
        return {
            **self.settings,
            self.kind.goals_name: list(self.goals),
            "pipeline": _identify(self.pipeline, "config.cfg"),
            **({"writer": _identify(self.writer, "config.json")} if self.writer else {}),
            # Not its URL, key or pace: putting those right must not cost a job its finished rows.
            **({"writer's server": dict(self.server.parameters)} if self.server else {}),
            **({"swaps": plain_swaps(self.swaps)} if self.swaps else {}),
            **({"cats": self.cats} if self.cats else {}),
            **({"keep_unchanged": True} if self.keep_unchanged else {}),
            "device": "CPU" if self.gpu_id is None else "GPU",
            VERSION_KEY: version("spacy-smerti"),
        }

    def orders(self, row: Row) -> list[Order]:
        """What to do with a row. A `SmertiError` makes it a bad row. A flag wins over the row's own column."""
        flags = dict(self.settings)
        if self.goals:
            flags |= {self.kind.goal: self.goals[0], "swaps": None}
        if self.swaps or self.has_glossary:
            flags |= {"swaps": self.swaps or None, "entity": None, "instead_of": None}
        own = {name: flags[name] if name in flags else self._read(row, name) for name in self.kind.row_settings}
        Settings(**{name: value for name, value in own.items() if value is not None and name != "swaps"})
        if own.get("swaps") is not None:
            own["swaps"] = plain_swaps(read_swaps(own["swaps"], row.text)) or None
            refuse_entity(own)
        return [Order(row.text, own | {self.kind.goal: goal}) for goal in self.goals or [own[self.kind.goal]]]

    def has_goal(self, order: Order) -> bool:
        return order.settings[self.kind.goal] is not None or bool(order.settings.get("swaps")) or self.has_glossary

    def written(self, record: OutputRow, writer: Writer) -> OutputRow:
        return record

    def check_cats(self, row: Row) -> None:
        """Refuse a `Doc` whose categories couldn't follow its rewrite."""
        for order in self.orders(row) if self.attributes and row.doc is not None else ():
            if target := order.settings["target"]:
                cats_toward(row.doc.cats, target, self.attributes, self.cats)  # type: ignore[union-attr]

    def with_labels(self, nlp: Language | None = None) -> Task:
        """Learn the rewriter's labels, so that a wrong target is found before a job starts, or costs only its row."""
        attributes: Attributes = DEFAULT_ATTRIBUTES
        if nlp or self.pipeline:
            from .loading import load_pipeline, rewriter_attributes

            # On the CPU: only the workers need a GPU.
            attributes = rewriter_attributes(nlp or load_pipeline(self.pipeline, None))
        known = [value for labels in attributes for value in values_of(labels)]
        for value, _ in self.cats:
            if value.casefold() not in known:
                raise SmertiError(f"--cat names the value {value!r}. Choose one of: {', '.join(known)}.")
        return replace(self, goals=[find_target(goal, attributes) for goal in self.goals], attributes=attributes)

    def load(self, *, needs_goal: bool = False, keep_docs: bool = False) -> Driver:
        """Load the pipeline. With `needs_goal` no order has one, so the pipeline must have its own."""
        if needs_goal and self.pipeline is None:
            raise SmertiError(self.kind.no_goal)
        with collector_paused():
            from .loading import ensure_pipes, load_pipeline

            nlp = load_pipeline(self.pipeline, self.gpu_id)
            ensure_pipes(nlp, self.kind)
        return self.drive(nlp, needs_goal=needs_goal, keep_docs=keep_docs)

    def drive(self, nlp: Language, *, needs_goal: bool = False, keep_docs: bool = False) -> Driver:
        from .driver import Driver
        from .loading import check_pipes, set_writer

        check_pipes(nlp, self.kind, needs_goal=needs_goal)
        if self.kind == REWRITING:
            # Before the large models load.
            self.with_labels(nlp)
        if self.writer:
            set_writer(nlp, self.kind, self.writer, self.server)
        # The output's columns were settled before the pipeline was seen, so its own n_variants can't count.
        settings = {**self.settings, "n_variants": self.variants_per_order}
        return Driver(nlp, self.kind, settings, keep_docs=keep_docs, cats=self.cats)

    def _read(self, row: Row, name: str) -> Any:
        if name == "target":
            target = read_target(row)
            return find_target(target, self.attributes) if target and self.attributes else target
        value = row.given(name)
        if name == "swaps":
            return _parse_swaps(value) if isinstance(value, str) else value
        if name == "mask_rate":
            number = parse_number(value)
            return value if number is None else number
        # A spreadsheet stores an entity such as 747 as a number.
        return str(value).strip() if type(value) in (str, int) else value


def _parse_swaps(cell: str) -> Any:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError) as error:
        raise SmertiError(f'The swaps {cell[:120]!r} are not JSON. Write them as in {{"old words": "new"}}.') from error


def _identify(name: str | None, config: str) -> str | None:
    """A folder goes by its content, since it may be trained again, or moved, before a job is resumed."""
    if name is None or not Path(name, config).is_file():
        return name
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(name).rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
