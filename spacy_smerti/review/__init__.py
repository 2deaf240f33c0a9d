"""Showing edits against the original text: in a terminal, in a notebook, or as a page."""

from .page import ReviewPage
from .terminal import render_terminal

__all__ = ["ReviewPage", "render_terminal"]
