"""What the commands share in reading their arguments."""

import re
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import NoReturn

from .segments import visible


class SafeParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse repeats what it doesn't know, escape codes and all."""
        super().error(visible(message))


def unquoted(arguments: Sequence[str]) -> list[str]:
    """On Windows, `spacy project run` passes on the quotes that project.yml has around each value."""
    return [re.sub(r'\A"([^"]*)"\Z', r"\1", argument) for argument in arguments]
