"""What a command was asked to do, and what that means for each row."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import SmertiError
from ..core.servers import ServerSettings
from ..core.settings import Settings
from ..core.swaps import Swap, plain_swaps, read_swaps, refuse_entity
from ..core.targets import Attributes
from ..files import Row, parse_number
from .labels import find_target, read_target
from .task_kinds import Order, TaskKind

if TYPE_CHECKING:
    from .driver import Driver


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

    def __post_init__(self) -> None:
        Settings(**self.settings)
        if self.writer is not None and not self.writer.strip():
            raise SmertiError("--writer is empty. Give the hub name or the folder of a causal LM.")
        for goal in self.goals:
            Settings(**{self.kind.goal: goal})  # type: ignore[arg-type]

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
            "device": "CPU" if self.gpu_id is None else "GPU",
            "version of spacy-smerti": version("spacy-smerti"),
        }

    def orders(self, row: Row) -> list[Order]:
        """What to do with a row. A `SmertiError` makes it a bad row. A flag wins over the row's own column."""
        flags = dict(self.settings)
        if self.goals:
            flags |= {self.kind.goal: self.goals[0], "swaps": None}
        if self.swaps:
            flags |= {"swaps": self.swaps, "entity": None, "instead_of": None}
        own = {name: flags[name] if name in flags else self._read(row, name) for name in self.kind.row_settings}
        Settings(**{name: value for name, value in own.items() if value is not None and name != "swaps"})
        if own.get("swaps") is not None:
            own["swaps"] = plain_swaps(read_swaps(own["swaps"], row.text)) or None
            refuse_entity(own)
        return [Order(row.text, own | {self.kind.goal: goal}) for goal in self.goals or [own[self.kind.goal]]]

    def has_goal(self, order: Order) -> bool:
        return order.settings[self.kind.goal] is not None or bool(order.settings.get("swaps"))

    def with_labels(self) -> Task:
        """Look at the pipeline, so that a wrong target is found before a job starts, or costs only its own row."""
        # On the CPU: only the workers need a GPU.
        attributes = replace(self, gpu_id=None).load().attributes
        return replace(self, goals=[find_target(goal, attributes) for goal in self.goals], attributes=attributes)

    def load(self, *, needs_goal: bool = False, keep_docs: bool = False) -> Driver:
        """Load the pipeline. With `needs_goal` no order has one, so the pipeline must have its own."""
        if needs_goal and self.pipeline is None:
            raise SmertiError(self.kind.no_goal)
        from .driver import Driver
        from .loading import check_pipes, load_pipeline, set_writer

        nlp = load_pipeline(self.pipeline, self.gpu_id)
        check_pipes(nlp, self.kind, needs_goal=needs_goal)
        if self.writer:
            set_writer(nlp, self.kind, self.writer, self.server)
        # The output's columns were settled before the pipeline was seen, so its own n_variants can't count.
        return Driver(nlp, self.kind, {**self.settings, "n_variants": self.variants_per_order}, keep_docs=keep_docs)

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
