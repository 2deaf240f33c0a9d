"""The task of `smerti replace`: what each row asks for, and the columns that it gains."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..core.edits import Edit
from ..core.errors import SmertiError
from ..core.settings import Settings
from ..files import Row, parse_number
from ..review.markup import Subject
from .provenance import describe_pipeline
from .task import Engine, Request, Result

NO_ENTITY = 'There is no replacement entity. Pass one, as in --entity sushi, or give the input a column "entity".'


@dataclass(frozen=True)
class ReplaceTask:
    entities: Sequence[str] = ()
    # The other fields of `Settings` that flags gave.
    settings: Mapping[str, Any] = field(default_factory=dict)
    pipeline: str | None = None
    gpu_id: int | None = None

    subject: ClassVar[Subject] = "exchanges"
    columns: ClassVar[tuple[str, ...]] = ("replaced", "masked", "original", "edits", "status")
    goal_column: ClassVar[str] = "replacement"
    row_settings: ClassVar[tuple[str, ...]] = ("entity", "mask_rate", "instead_of")

    def __post_init__(self) -> None:
        Settings(**self.settings)
        for entity in self.entities:
            Settings(entity=entity)

    @property
    def requests_per_row(self) -> int:
        return len(self.entities) or 1

    @property
    def variants_per_request(self) -> int:
        return self.settings.get("n_variants", 1)

    def describe(self) -> dict[str, Any]:
        return {**self.settings, "entities": list(self.entities), **describe_pipeline(self.pipeline, self.gpu_id)}

    def requests(self, row: Row) -> list[Request]:
        # A value on the Doc wins over a flag's, so a row's is left out where there is a flag.
        flagged = {*self.settings, *(["entity"] if self.entities else [])}
        own: dict[str, Any] = {name: _row_setting(row, name) for name in self.row_settings if name not in flagged}
        Settings(**{name: value for name, value in own.items() if value is not None})
        # No pipe takes `instead_of` as a setting, so that flag too goes on the Doc.
        shared = {"mask_rate": own.get("mask_rate"), "instead_of": (own | dict(self.settings))["instead_of"]}
        return [
            Request(row.text, {"replacement_entity": entity, **shared}) for entity in self.entities or [own["entity"]]
        ]

    def has_goal(self, request: Request) -> bool:
        return request.extensions["replacement_entity"] is not None

    def unchanged(self, text: str, status: str) -> Result:
        return Result(text, status, (), None, result_columns(text, text, None, (), status))

    def load(self, *, needs_goal: bool, keep_docs: bool) -> Engine:
        if needs_goal and self.pipeline is None:
            raise SmertiError(NO_ENTITY)
        from .exchanger import Exchanger

        return Exchanger(self, needs_entity=needs_goal, keep_docs=keep_docs)


def result_columns(text: str, masked: str, original: str | None, edits: Sequence[Edit], status: str) -> dict[str, Any]:
    listed = [edit._asdict() for edit in edits]
    return {"replaced": text, "masked": masked, "original": original, "edits": listed, "status": status}


def _row_setting(row: Row, name: str) -> Any:
    value = row.get(name)
    if name == "mask_rate":
        number = parse_number(value)
        return value if number is None else number
    # A spreadsheet stores an entity such as 747 as a number.
    return str(value).strip() if type(value) in (str, int) else value
