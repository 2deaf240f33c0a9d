"""What sets an exchange apart from a rewrite, as far as a job is concerned, and the data that both pass around."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..core.edits import Edit, Offsets
from ..core.settings import TRUSTED
from ..core.targets import REACHED
from ..review.entries import LABEL_COLUMN, SUGGESTION_COLUMN, Subject

STEPS = ("entity_replacer", "similarity_masker", "infiller")
REWRITER = "attribute_rewriter"
SCORE_COLUMN = "smerti_score"
# What a rewrite was asked for.
TARGET_COLUMN = "smerti_target"


class Order(NamedTuple):
    text: str
    # The text's own settings, by the names in its task's `row_settings`.
    settings: Mapping[str, Any]
    # The input's own Doc, packed, when it is a .spacy file.
    doc: bytes | None = None
    # Offsets for the span group `FIXED_SPANS`.
    fixed: Sequence[Offsets] = ()


class Outcome(NamedTuple):
    """A result as plain data, which can leave its process."""

    text: str
    status: str
    edits: Sequence[Edit]
    goal: str | None
    # The values of the task's `columns`.
    columns: dict[str, Any]
    doc: bytes | None = None
    score: float | None = None
    # It is counted, but not written.
    is_dropped: bool = False
    # With the status "no_fit", the text that scored best.
    suggestion: str | None = None
    # With the status "not_found", which swap failed and why.
    cause: str = ""
    # With a glossary, the words that it may lack, as "rewritten WORDS" or "left WORDS".
    stale: Sequence[str] = ()

    @property
    def last_columns(self) -> dict[str, Any]:
        return {
            SCORE_COLUMN: self.shown_score,
            LABEL_COLUMN: self.goal if self.status in REACHED else None,
            TARGET_COLUMN: self.goal,
            SUGGESTION_COLUMN: self.suggestion,
        }

    @property
    def shown_score(self) -> float | None:
        return None if self.score is None else round(self.score, 3)

    @property
    def has_low_score(self) -> bool:
        """By the score as it is shown, so that a count agrees with the output."""
        return self.shown_score is not None and self.shown_score < TRUSTED


class TaskKind(NamedTuple):
    # What the review page calls the results.
    subject: Subject
    # Where a Doc holds its result.
    extension: str
    # Those of the pipes that do the task. A pipeline with none of them gains the first.
    factories: tuple[str, ...]
    # The settings that a row may carry in its columns. The first is its goal.
    row_settings: tuple[str, ...]
    # What the list of goals is called when a job is described.
    goals_name: str
    no_goal: str
    # The columns that each output row gains. The first holds the new text.
    columns: tuple[str, ...]
    # Names the goal when a row has several results.
    goal_column: str
    # They end a row. Unlike the others they give way to the input's, so that having one never fails a job.
    last_columns: tuple[str, ...]

    @property
    def goal(self) -> str:
        return self.row_settings[0]

    def outcome(
        self, text: str, status: str, edits: Sequence[Edit] = (), masked: str | None = None, original: str | None = None
    ) -> Outcome:
        values = {
            self.columns[0]: text,
            "masked": text if masked is None else masked,
            "original": original,
            "edits": [edit._asdict() for edit in edits],
            "status": status,
        }
        return Outcome(text, status, list(edits), None, {name: values.get(name) for name in self.columns})


EXCHANGING = TaskKind(
    subject="exchanges",
    extension="exchange",
    factories=("smerti", *STEPS, "nwn_stem", "gwn_stem", "w2v_stem"),
    row_settings=("entity", "mask_rate", "instead_of", "swaps"),
    goals_name="entities",
    no_goal='There is no replacement entity. Pass one, as in --entity sushi, or give the input a column "entity".',
    columns=("replaced", "masked", "original", "edits", "status"),
    goal_column="replacement",
    last_columns=(SCORE_COLUMN, SUGGESTION_COLUMN),
)
REWRITING = TaskKind(
    subject="rewrites",
    extension="rewrite",
    factories=(REWRITER,),
    row_settings=("target", "aspect"),
    goals_name="targets",
    no_goal='There is no target. Pass one, as in --to negative, or give the input a column "target".',
    columns=("rewritten", "edits", "status"),
    goal_column=LABEL_COLUMN,
    last_columns=(SCORE_COLUMN, LABEL_COLUMN, TARGET_COLUMN, SUGGESTION_COLUMN),
)
