"""Rewriting a text to carry another value of an attribute, such as its sentiment."""
