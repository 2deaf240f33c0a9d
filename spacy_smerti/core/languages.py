"""Finding a language's one object by its code. A stored result needs it with no pipeline at hand, so this is here."""

from importlib import import_module
from typing import Any

# "xx" is spaCy's code for a pipeline of no one language.
FOLDERS = {"en": "en", "xx": "en"}


def grammar_for(code: str) -> Any:
    """The `Grammar` for `nlp.lang`. It is imported only now, as its dictionaries are slow to load."""
    return import_module(f"..lang.{FOLDERS[code]}.grammar", __package__).GRAMMAR
