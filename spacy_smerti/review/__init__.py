"""Showing edits against the original text: in a terminal, in a notebook, or as a page."""

from .display import render
from .page import ReviewPage
from .terminal import render_terminal

__all__ = ["ReviewPage", "render", "render_terminal"]
