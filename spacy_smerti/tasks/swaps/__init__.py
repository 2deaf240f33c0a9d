"""Exact swaps: the words that the user names, their aliases, and what refers to them."""
