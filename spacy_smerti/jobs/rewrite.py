"""The task of `smerti rewrite`: what each row asks for, and the columns that it gains."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ..core.edits import Edit
from ..core.errors import SmertiError
from ..core.settings import Settings
from ..files import Row
from ..files.rows import is_missing, parse_label
from ..review.markup import Subject
from .provenance import describe_pipeline
from .task import Engine, Request, Result

NO_TARGET = 'There is no target. Pass one, as in --to negative, or give the input a column "target".'


@dataclass(frozen=True)
class RewriteTask:
    targets: Sequence[str] = ()
    # The other fields of `Settings` that flags gave.
    settings: Mapping[str, Any] = field(default_factory=dict)
    pipeline: str | None = None
    gpu_id: int | None = None
    # The values that the pipeline knows, once `with_labels` has asked it.
    labels: Sequence[str] = ()

    subject: ClassVar[Subject] = "rewrites"
    columns: ClassVar[tuple[str, ...]] = ("rewritten", "edits", "status")
    goal_column: ClassVar[str] = "rewritten_to"
    row_settings: ClassVar[tuple[str, ...]] = ("target",)
    variants_per_request: ClassVar[int] = 1

    def __post_init__(self) -> None:
        Settings(**self.settings)
        for target in self.targets:
            Settings(target=target)

    @property
    def requests_per_row(self) -> int:
        return len(self.targets) or 1

    def with_labels(self) -> RewriteTask:
        """Look at the pipeline, so that a wrong target is found before a job starts, or costs only its own row."""
        from .rewriter import Rewriter

        # On the CPU: only the workers need a GPU.
        labels = Rewriter(replace(self, gpu_id=None)).labels
        return replace(self, targets=[find_label(target, labels) for target in self.targets], labels=labels)

    def describe(self) -> dict[str, Any]:
        return {**self.settings, "targets": list(self.targets), **describe_pipeline(self.pipeline, self.gpu_id)}

    def requests(self, row: Row) -> list[Request]:
        targets: Sequence[str | None] = [*self.targets] or [self._own_target(row)]
        return [Request(row.text, {"target_attribute": target}) for target in targets]

    def _own_target(self, row: Row) -> str | None:
        target = read_label(row, "target")
        return find_label(target, self.labels) if target and self.labels else target

    def has_goal(self, request: Request) -> bool:
        return request.extensions["target_attribute"] is not None

    def unchanged(self, text: str, status: str) -> Result:
        return Result(text, status, (), None, rewrite_columns(text, (), status))

    def load(self, *, needs_goal: bool, keep_docs: bool) -> Engine:
        if needs_goal and self.pipeline is None:
            raise SmertiError(NO_TARGET)
        from .rewriter import Rewriter

        return Rewriter(self, needs_target=needs_goal, keep_docs=keep_docs)


def rewrite_columns(text: str, edits: Sequence[Edit], status: str) -> dict[str, Any]:
    return {"rewritten": text, "edits": [edit._asdict() for edit in edits], "status": status}


def read_label(row: Row, name: str) -> str | None:
    value = row.get(name)
    label = parse_label(value)
    if label is None and not is_missing(value):
        raise SmertiError(f"{name!r} holds {type(value).__name__} data. Give a word or a whole number.")
    return label


def match_label(target: str, labels: Sequence[str]) -> str | None:
    """The label that `target` names, however it is spelt."""
    if target in labels:
        return target
    return next((label for label in labels if parse_label(label) == parse_label(target)), None)


def find_label(target: str, labels: Sequence[str]) -> str:
    label = match_label(target, labels)
    if label is None:
        raise SmertiError(
            f"The rewriter knows no target {target[:60]!r}. Choose one of: {', '.join(labels)}. "
            "For another attribute, give --pipeline a rewriter that was trained on it."
        )
    return label
