"""Making a `Doc` of an edited text, with the old one's annotation on the right tokens."""

from .labels import carry_over

__all__ = ["carry_over"]
