"""Reading a file of decisions. scripts/decision_file.js writes it, and reads it by the same rules."""

import logging
from typing import NamedTuple

from ..core.errors import SmertiError
from ..files import Row, read_rows
from ..files.rows import blaming, is_blank

logger = logging.getLogger(__name__)

_EXAMPLE = '{"row": 3, "decision": "keep"}'


class Decision(NamedTuple):
    is_kept: bool
    # The corrected text, if there is one.
    text: str | None
    is_bulk: bool

    @property
    def is_by_hand(self) -> bool:
        return not self.is_bulk or self.text is not None


def read_decisions(path: str, results: str, job: str, total: int) -> dict[int, Decision]:
    """By row number, for the file `results`, which has `total` rows.

    A row's last decision counts, but one in bulk never replaces one by hand.
    """
    decisions: dict[int, Decision] = {}
    changed = set()
    for row in read_rows(path, text_fields=["decision"], format="jsonl"):
        with blaming(path, row):
            number, decision = _parse(row, results, job, total)
        earlier = decisions.get(number)
        if earlier and earlier.is_by_hand and decision.is_bulk:
            continue
        if earlier and earlier[:2] != decision[:2] and (earlier.is_by_hand or decision.is_bulk):
            changed.add(number)
        decisions[number] = decision
    if changed:
        logger.warning(
            "%s decides %d rows twice, such as row %d; the last one counts.", path, len(changed), min(changed)
        )
    return decisions


def _parse(row: Row, results: str, job: str, total: int) -> tuple[int, Decision]:
    if not row.fields and row.problem:
        raise SmertiError(f"{row.problem}. Decisions are JSON Lines, such as {_EXAMPLE}.")
    number, verdict, text = row.get("row"), row.text.strip().lower(), row.get("text")
    if row.get("job") not in (None, job):
        raise SmertiError(
            f"the decision was saved for another job: the texts of {results} are not those that were reviewed, "
            "or are in another order. Give the results that the page was made for."
        )
    if verdict not in ("keep", "reject"):
        raise SmertiError(f'"decision" must be "keep" or "reject", as in {_EXAMPLE}.')
    if not (type(number) is int or (type(number) is float and number.is_integer())):
        raise SmertiError(f'"row" must be a whole number, as in {_EXAMPLE}.')
    if not 1 <= number <= total:
        raise SmertiError(
            f"there is no row {int(number)}: {results} has {total:,} rows, counted from 1. "
            "Give the results that were reviewed."
        )
    if not is_blank(text) and not isinstance(text, str):
        raise SmertiError('"text" must be the corrected text, as a string.')
    return int(number), Decision(verdict == "keep", text, row.get("bulk") is True)
