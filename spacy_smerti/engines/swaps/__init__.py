"""Exact swaps: the words that the user names, the doubts that they leave, and what they must not touch."""
