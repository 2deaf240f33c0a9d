"""Asking a chat model for a whole text, and finding what it changed."""
