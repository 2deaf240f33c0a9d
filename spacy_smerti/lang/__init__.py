"""What depends on the language. Nothing outside this package imports a language's own folder."""

from ..core.languages import FOLDERS, grammar_for

__all__ = ["FOLDERS", "grammar_for"]
