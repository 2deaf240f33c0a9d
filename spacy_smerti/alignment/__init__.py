"""Making a `Doc` of an edited text, with the old one's annotation on the right tokens."""

from .labels import UNALIGNED, carry_over

__all__ = ["UNALIGNED", "carry_over"]
