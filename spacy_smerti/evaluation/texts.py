"""The texts that are measured: their language, and one case and spacing for all."""

import re
from collections.abc import Sequence
from typing import Any

from ..core.errors import SmertiError
from ..lang import grammar_for

# That of the default judges.
LANGUAGE = "en"
WORD = re.compile(r"\w+(?:['’]\w+)?")


def grammar() -> Any:
    return grammar_for(LANGUAGE)


def check_columns(*columns: Sequence[Any]) -> None:
    if any(isinstance(column, str) or not len(column) or len(column) != len(columns[0]) for column in columns):
        raise SmertiError("A metric takes lists of texts, of the same length and not empty.")


def normalised(*columns: Sequence[str]) -> list[list[str]]:
    check_columns(*columns)
    return [list(map(grammar().normalise, column)) for column in columns]
