"""What depends on the language. Nothing outside this package imports a language's own folder."""

from importlib import import_module
from typing import Any

# "xx" is spaCy's code for a pipeline of no one language.
FOLDERS = {"en": "en", "xx": "en"}


def grammar_for(code: str) -> Any:
    """The `Grammar` for `nlp.lang`. It is imported only now, as its dictionaries are slow to load."""
    return import_module(f".{FOLDERS[code]}.grammar", __name__).GRAMMAR
