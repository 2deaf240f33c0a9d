"""Exchanging an entity: choose, mask, fill and score, in that order."""
