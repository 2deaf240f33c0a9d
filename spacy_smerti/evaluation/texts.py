"""The texts that are measured: one case and spacing for all."""

import re
from collections.abc import Sequence
from typing import Any

from ..core.errors import SmertiError
from ..english.words.measuring import normalise

WORD = re.compile(r"\w+(?:['’]\w+)?")


def check_columns(*columns: Sequence[Any]) -> None:
    if any(isinstance(column, str) or not len(column) or len(column) != len(columns[0]) for column in columns):
        raise SmertiError("A metric takes lists of texts, of the same length and not empty.")


def normalised(*columns: Sequence[str]) -> list[list[str]]:
    check_columns(*columns)
    return [list(map(normalise, column)) for column in columns]
